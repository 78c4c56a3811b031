#pragma once

#include <source_location>
#include <stdexcept>
#include <string_view>

namespace kzig {

/// A broken invariant of kzig itself. Its message says which function was being compiled.
class CompilerBug : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

inline constexpr std::string_view kBugNote = "this is a bug in kzig, not in your code";

[[noreturn]] void bug(std::string_view what, std::source_location where = std::source_location::current());

/// An assertion that stays on in release builds, since the alternative is wrong code.
inline void invariant(bool holds, const char* what,
                      std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]] {
    bug(what, where);
  }
}

}  // namespace kzig
