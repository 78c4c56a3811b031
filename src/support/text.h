#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kzig {

constexpr bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }

constexpr bool isControl(char byte) { return static_cast<uint8_t>(byte) < ' ' || byte == '\x7f'; }

/// An ASCII letter, digit or underscore.
constexpr bool isWordByte(char byte) {
  const char lower = static_cast<char>(byte | 0x20);
  return (lower >= 'a' && lower <= 'z') || isDigit(byte) || byte == '_';
}

/// The bytes as a Zig string literal, with its quotes. All but printable ASCII is escaped.
std::string quoteString(std::string_view bytes);

/// The name as Zig source would spell it: plain, or as `@"..."` if it is a keyword or not a word.
std::string quoteIdentifier(std::string_view name);

}  // namespace kzig
