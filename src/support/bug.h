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

/// A failure with no source line, such as a bad flag or an unreadable file. The message is one line.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] void bug(std::string_view what, std::source_location where = std::source_location::current());

/// An assertion that stays on in release builds, since the alternative is wrong code.
inline void invariant(bool holds, const char* what,
                      std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]] {
    bug(what, where);
  }
}

}  // namespace kzig
