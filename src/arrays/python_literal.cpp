#include "arrays/python_literal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <locale>
#include <utility>

#include "support/text.h"

namespace kzig::arrays {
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

const auto& utf8() {
  return std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
}

/// Appends nothing for a number that is no character.
void appendUtf8(std::string& text, char32_t character) {
  std::array<char8_t, 4> encoded = {};
  std::mbstate_t state = {};
  const char32_t* read = nullptr;
  char8_t* written = nullptr;
  utf8().out(state, &character, &character + 1, read, encoded.data(), encoded.data() + encoded.size(),
             written);
  text.append(encoded.data(), written);
}

bool isUtf8(std::string_view text) {
  const std::u8string bytes(text.begin(), text.end());
  std::mbstate_t state = {};
  return std::cmp_equal(utf8().length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size()),
                        bytes.size());
}

/// Removes what follows a backslash, and returns its character. It knows the escapes that `repr` writes.
uint32_t takeEscape(std::string_view& text) {
  const char letter = text.front();
  text.remove_prefix(1);
  const auto takeHex = [&](size_t count) {
    const std::string_view digits = text.substr(0, count);
    uint32_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
    text.remove_prefix(digits.size());
    return number;
  };
  switch (letter) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'x': return takeHex(2);
    case 'u': return takeHex(4);
    case 'U': return takeHex(8);
    default: return static_cast<uint8_t>(letter);
  }
}

}  // namespace

std::string PythonLiteral::text() const {
  std::string result;
  for (std::string_view rest = content(); !rest.empty();) {
    const char byte = rest.front();
    rest.remove_prefix(1);
    if (byte == '\\' && !rest.empty()) {
      appendUtf8(result, takeEscape(rest));
    } else {
      result += byte;
    }
  }
  return result;
}

const PythonLiteral* PythonLiteral::find(std::string_view key) const {
  if (kind != Kind::dictionary) return nullptr;
  for (size_t index = 0; index < items.size(); index += 2) {
    if (items[index].kind == Kind::string && items[index].content() == key) return &items[index + 1];
  }
  return nullptr;
}

std::optional<PythonLiteral> parsePythonLiteral(std::string_view text) { return Parser(text).whole(); }

std::string quotePython(std::string_view text) {
  // Python reads the escapes that Zig writes.
  if (!isUtf8(text)) return quoteString(text);
  std::string quoted = "'";
  for (const char byte : text) {
    const bool isSpecial = isControl(byte) || byte == '\'' || byte == '\\';
    quoted += isSpecial ? fmt::format("\\x{:02x}", static_cast<uint8_t>(byte)) : std::string(1, byte);
  }
  return quoted + "'";
}

}  // namespace kzig::arrays
