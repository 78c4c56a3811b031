#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/source_file.h"

namespace kzig {

struct Note {
  SourceSpan where;
  std::string message;
};

/// One step of a reference trace: `referrer` used the previous step, or the faulty code, at `where`.
struct Reference {
  SourceSpan where;
  std::string referrer;
};

/// A compile error. Messages are lower case with no full stop; a second fact goes in a note.
struct Diagnostic {
  SourceSpan where;
  std::string message;
  std::vector<Note> notes = {};
  std::vector<Reference> references = {};
  /// It does not stop the compilation.
  bool isWarning = false;
};

struct RenderOptions {
  bool color = false;
  /// How many steps of a reference trace to show; the rest are counted.
  uint32_t referenceLimit = 2;
};

/// The error as Zig prints one: position and message, source line, caret, notes and reference trace.
std::string render(const Diagnostic& diagnostic, const RenderOptions& options);

}  // namespace kzig
