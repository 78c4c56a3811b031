#pragma once

/// Files that are part of kzig's executable, so that `kzig doc` works wherever that is. embed.py defines
/// them.

#include <span>
#include <string_view>

namespace kzig::reference::embedded {

struct File {
  std::string_view name;
  std::string_view text;
};

/// The topics in doc/reference, in order of name.
extern const std::span<const File> kSources;
/// doc/reference.md, which has the output of the examples.
extern const File kFinishedPage;
extern const File kHtmlTemplate;
extern const File kStyleSheet;
extern const File kScript;

}  // namespace kzig::reference::embedded
