#pragma once

/// Names and texts of the user's source, as a header for C and C++ can hold them.

#include <set>
#include <string>
#include <string_view>

namespace kzig::compiler {

/// A string literal, which is also safe in a comment.
std::string quoteForC(std::string_view text);

/// Gives out identifiers that are valid and distinct.
class CScope {
 public:
  /// With `followsWindows`, they also avoid the macros of windows.h.
  explicit CScope(bool followsWindows = false) : followsWindows_(followsWindows) {}

  std::string claim(std::string_view wanted);

 private:
  bool followsWindows_;
  std::set<std::string> taken_;
};

}  // namespace kzig::compiler
