#include "driver/arguments.h"

#include <fmt/core.h>

#include <charconv>

#include "support/bug.h"

namespace kzig::driver {
namespace {

std::string spelling(const FlagSyntax& flag) {
  switch (flag.takes) {
    case Takes::nothing: return std::string(flag.name);
    case Takes::value: {
      const bool isOneWord = flag.name.starts_with("-f") || flag.name == "-ofmt";
      return fmt::format("{}{}{}", flag.name, isOneWord ? '=' : ' ', flag.placeholder);
    }
    case Takes::attached_value:
      return fmt::format("{}{}{}", flag.name, flag.name == "-O" ? " " : "", flag.placeholder);
    case Takes::optional_value: return fmt::format("{}[={}]", flag.name, flag.placeholder);
  }
  bug("unknown kind of flag");
}

}  // namespace

std::string_view Arguments::take() {
  const std::string_view word = peek();
  words_ = words_.subspan(1);
  return word;
}

std::string_view Arguments::takePositional() {
  const std::string_view word = take();
  if (word.starts_with('-')) throw UserError(fmt::format("unrecognized parameter: '{}'", word));
  return word;
}

bool Arguments::nextIs(const FlagSyntax& flag) const {
  if (!peek().starts_with(flag.name)) return false;
  const std::string_view rest = peek().substr(flag.name.size());
  return rest.empty() || flag.takes == Takes::attached_value ||
         (flag.takes != Takes::nothing && rest[0] == '=');
}

std::string_view Arguments::takeValue(const FlagSyntax& flag) {
  const std::string_view rest = take().substr(flag.name.size());
  if (flag.takes == Takes::nothing || (flag.takes == Takes::optional_value && rest.empty())) return {};
  if (rest == "=" || (rest.empty() && empty())) {
    throw UserError(fmt::format("expected {} after '{}'", flag.placeholder, flag.name));
  }
  if (rest.empty()) return take();
  return flag.takes == Takes::attached_value ? rest : rest.substr(1);
}

std::string helpLine(const FlagSyntax& flag) {
  return flag.help.empty() ? "" : fmt::format("  {:<30} {}\n", spelling(flag), flag.help);
}

uint32_t parseCount(std::string_view flag, std::string_view value) {
  uint32_t count = 0;
  const char* end = value.data() + value.size();
  const std::from_chars_result result = std::from_chars(value.data(), end, count);
  if (result.ec != std::errc() || result.ptr != end) {
    throw UserError(fmt::format("expected a number after '{}', found '{}'", flag, value));
  }
  return count;
}

}  // namespace kzig::driver
