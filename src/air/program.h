#pragma once

#include <memory>
#include <string>
#include <vector>

#include "air/air.h"
#include "pool/symbol.h"

namespace kzig::air {

/// One name for a function or global, of which one is set. A symbol may have several.
struct Export {
  LinkName link;
  Function* function = nullptr;
  Global* global = nullptr;
  syntax::Location location;
};

/// What Sema hands to a back end, which emits the exports and whatever they reach.
struct Program {
  std::vector<Export> exports;
  /// By `Function::index`; it may be shorter than that. Null for externs and for functions never analysed.
  std::vector<std::unique_ptr<Code>> code;
  /// The text of each container-level `asm`.
  std::vector<std::string> assembly;
  /// `*std.lang.StackTrace` if errors are traced. Functions of Zig's own convention then share their caller's
  /// trace, and any other starts one.
  Type errorTracePointer;

  // The next three are for the messages of kernels, which doc/abi.md describes.

  /// By number.
  std::vector<std::string> templates = {""};
  /// Whether some function has a `user_site`.
  bool hasSites = false;
  /// The files that are not of a library.
  std::vector<const syntax::Tree*> userFiles;

  const Code* codeOf(const Function& function) const {
    return function.index < code.size() ? code[function.index].get() : nullptr;
  }
};

}  // namespace kzig::air
