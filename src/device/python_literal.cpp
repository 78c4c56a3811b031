#include "device/python_literal.h"

#include <algorithm>

#include "support/text.h"

namespace kzig::device {
namespace {

using Kind = PythonLiteral::Kind;

constexpr uint32_t kDeepestNesting = 64;

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::optional<PythonLiteral> whole() {
    PythonLiteral result;
    if (!literal(result, 0)) return std::nullopt;
    skipSpace();
    return rest_.empty() ? std::optional(result) : std::nullopt;
  }

 private:
  void skipSpace() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool eat(char wanted) {
    skipSpace();
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool literal(PythonLiteral& result, uint32_t depth) {
    skipSpace();
    const char* start = rest_.data();
    if (depth == kDeepestNesting || !body(result, depth)) return false;
    result.spelling = {start, rest_.data()};
    return true;
  }

  bool body(PythonLiteral& result, uint32_t depth) {
    if (eat('(')) return items(result, Kind::tuple, ')', depth);
    if (eat('[')) return items(result, Kind::list, ']', depth);
    if (eat('{')) return items(result, Kind::dictionary, '}', depth);
    if (eat('\'')) return string(result, '\'');
    if (eat('"')) return string(result, '"');
    const auto length = static_cast<size_t>(std::ranges::find_if_not(rest_, isWordByte) - rest_.begin());
    rest_.remove_prefix(length);
    return length != 0;
  }

  bool items(PythonLiteral& result, Kind kind, char closer, uint32_t depth) {
    result.kind = kind;
    while (!eat(closer)) {
      if (!literal(result.items.emplace_back(), depth + 1)) return false;
      if (kind == Kind::dictionary && !(eat(':') && literal(result.items.emplace_back(), depth + 1))) {
        return false;
      }
      if (!eat(',')) return eat(closer);
    }
    return true;
  }

  bool string(PythonLiteral& result, char quote) {
    result.kind = Kind::string;
    for (size_t at = 0; at < rest_.size(); at += rest_[at] == '\\' ? 2 : 1) {
      if (rest_[at] != quote) continue;
      rest_.remove_prefix(at + 1);
      return true;
    }
    return false;
  }

  std::string_view rest_;
};

}  // namespace

const PythonLiteral* PythonLiteral::find(std::string_view key) const {
  if (kind != Kind::dictionary) return nullptr;
  for (size_t index = 0; index < items.size(); index += 2) {
    if (items[index].kind == Kind::string && items[index].content() == key) return &items[index + 1];
  }
  return nullptr;
}

std::optional<PythonLiteral> parsePythonLiteral(std::string_view text) { return Parser(text).whole(); }

}  // namespace kzig::device
