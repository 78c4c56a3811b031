#pragma once

/// The fixed parts of what `-femit-js` writes. support/embed.py defines them, from the files in parts/.

#include <span>
#include <string_view>

namespace kzig::compiler::javascript::embedded {

struct File {
  std::string_view name;
  std::string_view text;
};

/// ES modules that import one another.
extern const std::span<const File> kParts;
extern const File kTypes;

}  // namespace kzig::compiler::javascript::embedded
