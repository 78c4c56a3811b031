#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace kzig::driver {

/// How a flag is given its value.
enum class Takes : uint8_t {
  nothing,
  /// `--name VALUE` or `--name=VALUE`.
  value,
  /// `-lVALUE` or `-l VALUE`.
  attached_value,
  /// `-fname` or `-fname=VALUE`.
  optional_value,
};

/// What the parser and the help text need to know of a flag.
struct FlagSyntax {
  std::string_view name;
  Takes takes = Takes::nothing;
  /// Stands for the value in the help text.
  std::string_view placeholder = {};
  /// Empty for a flag that the help text leaves out.
  std::string_view help = {};
};

/// One row of a command's table of flags. `value` is empty if the flag has none.
template <typename Options>
struct Flag {
  FlagSyntax syntax;
  void (*apply)(Options& options, std::string_view value);
};

/// The words of a command line that are still to be read.
class Arguments {
 public:
  explicit Arguments(std::span<const char* const> words) : words_(words) {}

  bool empty() const { return words_.empty(); }
  std::string_view peek() const { return words_.front(); }
  std::string_view take();
  std::span<const char* const> rest() const { return words_; }

  /// If the next word is one of `flags`, reads it with its value, applies it and returns true.
  template <typename Table, typename Options>
  bool takeFlag(const Table& flags, Options& options) {
    for (const Flag<Options>& flag : flags) {
      if (!nextIs(flag.syntax)) continue;
      flag.apply(options, takeValue(flag.syntax));
      return true;
    }
    return false;
  }

  /// Reads a word that no table of flags took, and refuses it if it looks like a flag.
  std::string_view takePositional();

 private:
  bool nextIs(const FlagSyntax& flag) const;
  std::string_view takeValue(const FlagSyntax& flag);

  std::span<const char* const> words_;
};

/// The flag's line of help text, or nothing if it is left out.
std::string helpLine(const FlagSyntax& flag);

template <typename Table>
std::string helpLines(const Table& flags) {
  std::string text;
  for (const auto& flag : flags) text += helpLine(flag.syntax);
  return text;
}

/// Reads a decimal number, or throws a `UserError` that names `flag`.
uint32_t parseCount(std::string_view flag, std::string_view value);

}  // namespace kzig::driver
