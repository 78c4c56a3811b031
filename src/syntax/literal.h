#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kzig::syntax {

// These decode the text of one token, and throw `LiteralError` if it is malformed.

struct LiteralError {
  /// From the start of the token.
  uint32_t offset;
  std::string message;
  std::string note = {};
};

/// Appends the bytes that a `"..."` literal, or a `@"..."` name, stands for.
void decodeString(std::string_view token, std::string& bytes);

/// The code point of a `'c'` literal.
uint32_t decodeCharacter(std::string_view token);

struct NumberLiteral {
  enum class Kind : uint8_t { small_integer, big_integer, floating };

  Kind kind = Kind::small_integer;
  uint8_t base = 10;
  /// For `small_integer`.
  uint64_t value = 0;
  /// For the other kinds: the text with no base prefix and no underscores.
  std::string digits;
};

NumberLiteral decodeNumber(std::string_view token);

}  // namespace kzig::syntax
