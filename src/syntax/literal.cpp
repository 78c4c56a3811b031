#include "syntax/literal.h"

#include <fmt/core.h>

#include <bit>

#include "support/text.h"

namespace kzig::syntax {

namespace {

constexpr uint32_t kLastCodePoint = 0x10ffff;

[[noreturn]] void fail(size_t offset, std::string message, std::string note = {}) {
  throw LiteralError{static_cast<uint32_t>(offset), std::move(message), std::move(note)};
}

/// 36, which no base accepts, for a byte that is neither a digit nor a letter.
uint32_t digitValue(char byte) {
  if (isDigit(byte)) return byte - '0';
  return isWordByte(byte) && byte != '_' ? (byte | 0x20) - 'a' + 10 : 36;
}

// The closing quote is no digit or brace, so it stops the readers of escapes before the token's end.

uint32_t readByteEscape(std::string_view token, size_t& at) {
  uint32_t value = 0;
  for (int i = 0; i < 2; ++i, ++at) {
    if (digitValue(token[at]) >= 16) fail(at, fmt::format("expected hex digit, found '{}'", token[at]));
    value = (value * 16) + digitValue(token[at]);
  }
  return value;
}

uint32_t readUnicodeEscape(std::string_view token, size_t& at) {
  if (token[at] != '{') fail(at, fmt::format("expected '{{', found '{}'", token[at]));
  if (token[++at] == '}') fail(at, "empty unicode escape sequence");
  uint32_t value = 0;
  for (; token[at] != '}'; ++at) {
    if (digitValue(token[at]) >= 16)
      fail(at, fmt::format("expected hex digit or '}}', found '{}'", token[at]));
    value = (value * 16) + digitValue(token[at]);
    if (value > kLastCodePoint)
      fail(at, "unicode escape does not correspond to a valid unicode scalar value");
  }
  ++at;
  return value;
}

/// Reads the escape sequence whose backslash is at `at`, and moves past it.
uint32_t readEscape(std::string_view token, size_t& at) {
  const char letter = token[at + 1];
  at += 2;
  switch (letter) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case '\\':
    case '\'':
    case '"': return letter;
    case 'x': return readByteEscape(token, at);
    case 'u': return readUnicodeEscape(token, at);
    default: fail(at - 1, fmt::format("invalid escape character: '{}'", letter));
  }
}

void appendUtf8(uint32_t codePoint, std::string& bytes) {
  if (codePoint < 0x80) {
    bytes += static_cast<char>(codePoint);
    return;
  }
  int following = 1 + static_cast<int>(codePoint >= 0x800) + static_cast<int>(codePoint >= 0x10000);
  bytes += static_cast<char>((0xff80U >> following) | (codePoint >> (6 * following)));
  while (following-- > 0) bytes += static_cast<char>(0x80 | ((codePoint >> (6 * following)) & 0x3f));
}

/// Reads one character and moves past it. A byte that starts no UTF-8 sequence stands for itself.
uint32_t readUtf8(std::string_view token, size_t& at) {
  const auto lead = static_cast<uint8_t>(token[at++]);
  const int length = std::countl_one(lead);
  if (length < 2 || length > 4 || token[at] == '\'') return lead;
  uint32_t value = lead & (0x7f >> length);
  for (int i = 1; i < length; ++i, ++at) {
    if ((token[at] & 0xc0) != 0x80) fail(at, "invalid UTF-8 in character literal");
    value = (value << 6) | (token[at] & 0x3f);
  }
  return value;
}

std::string_view baseName(uint32_t base) {
  switch (base) {
    case 2: return "binary";
    case 8: return "octal";
    case 16: return "hex";
    default: return "decimal";
  }
}

/// Reads a number as runs of digits: the whole part, the fraction and the exponent.
class NumberReader {
 public:
  explicit NumberReader(std::string_view token) : token_(token) {}

  NumberLiteral read() && {
    readPrefix();
    const size_t start = at_;
    const bool fits = readDigits(number_.base);
    if (at_ == start && peek() != '.') fail(0, "expected a digit after base prefix");
    if (at_ < token_.size()) {
      readFloatTail();
      number_.kind = NumberLiteral::Kind::floating;
    } else if (!fits) {
      number_.kind = NumberLiteral::Kind::big_integer;
    } else {
      return std::move(number_);
    }
    number_.digits = token_.substr(start);
    std::erase(number_.digits, '_');
    return std::move(number_);
  }

 private:
  char peek() const { return at_ < token_.size() ? token_[at_] : '\0'; }
  bool atExponent() const { return (peek() | 0x20) == (number_.base == 16 ? 'p' : 'e'); }

  void readPrefix() {
    if (token_.size() < 2 || token_[0] != '0') return;
    switch (token_[1]) {
      case 'b': number_.base = 2; break;
      case 'o': number_.base = 8; break;
      case 'x': number_.base = 16; break;
      case 'B':
      case 'O':
      case 'X': fail(1, "base prefix must be lowercase");
      case '.':
      case 'e':
      case 'E': return;
      default:
        if (token_.find('.') != std::string_view::npos)
          fail(0, fmt::format("number '{}' has leading zero", token_));
        fail(0, fmt::format("number '{}' has leading zero", token_), "use '0o' prefix for octal literals");
    }
    at_ = 2;
  }

  /// Reads up to a period, an exponent or the end. False if the value passes 64 bits.
  bool readDigits(uint32_t base) {
    bool overflowed = false;
    for (const size_t start = at_; at_ < token_.size() && peek() != '.' && !atExponent(); ++at_) {
      if (peek() == '_') {
        if (at_ == start) fail(at_, "expected digit before digit separator");
        if (token_[at_ - 1] == '_') fail(at_, "repeated digit separator");
        continue;
      }
      const uint32_t digit = digitValue(peek());
      if (digit >= base) failBadDigit(base);
      overflowed |= __builtin_mul_overflow(number_.value, base, &number_.value);
      overflowed |= __builtin_add_overflow(number_.value, digit, &number_.value);
    }
    if (token_[at_ - 1] == '_') {
      if (at_ == token_.size()) fail(at_ - 1, "trailing digit separator");
      fail(at_, fmt::format("expected digit before {}", peek() == '.' ? "'.'" : "exponent"));
    }
    return !overflowed;
  }

  [[noreturn]] void failBadDigit(uint32_t base) const {
    if (peek() == '+' || peek() == '-') {
      fail(at_, fmt::format("sign '{}' cannot follow digit '{}' in hex base", peek(), token_[at_ - 1]));
    }

    fail(at_, fmt::format("invalid digit '{}' for {} base", peek(), baseName(base)));
  }

  void readFloatTail() {
    if (number_.base < 10) {
      if (peek() != '.') failBadDigit(number_.base);
      fail(1, "invalid base for float literal");
    }
    if (peek() == '.') {
      ++at_;
      readDigits(number_.base);
    }
    if (!atExponent()) return;
    ++at_;
    if (peek() == '+' || peek() == '-') ++at_;
    if (at_ == token_.size()) fail(at_ - 1, fmt::format("expected digit after '{}'", token_.back()));

    readDigits(10);
    if (peek() == '.') fail(at_, "unexpected period after exponent");
    if (atExponent()) fail(at_, "duplicate exponent");
  }

  std::string_view token_;
  size_t at_ = 0;

  NumberLiteral number_;
};

}  // namespace

void decodeString(std::string_view token, std::string& bytes) {
  for (size_t at = token.find('"') + 1; at < token.size() - 1;) {
    if (token[at] != '\\') {
      bytes += token[at++];
    } else if (token[at + 1] != 'u') {
      bytes += static_cast<char>(readEscape(token, at));
    } else {
      const size_t start = at;
      const uint32_t codePoint = readEscape(token, at);
      if (codePoint >= 0xd800 && codePoint <= 0xdfff) {
        fail(start + 2, "unicode escape does not correspond to a valid unicode scalar value");
      }
      appendUtf8(codePoint, bytes);
    }
  }
}

uint32_t decodeCharacter(std::string_view token) {
  if (token.size() == 2) fail(0, "empty character literal");
  size_t at = 1;
  const uint32_t value = token[at] == '\\' ? readEscape(token, at) : readUtf8(token, at);
  if (at != token.size() - 1) fail(at, fmt::format("expected single quote ('), found '{}'", token[at]));
  return value;
}

NumberLiteral decodeNumber(std::string_view token) { return NumberReader(token).read(); }

}  // namespace kzig::syntax
