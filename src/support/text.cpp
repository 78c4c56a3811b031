#include "support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kzig {

namespace {

constexpr std::string_view kKeywords[] = {
    "addrspace",   "align",   "allowzero",   "and",       "anyframe", "anytype", "asm",    "break",
    "callconv",    "catch",   "comptime",    "const",     "continue", "defer",   "else",   "enum",
    "errdefer",    "error",   "export",      "extern",    "fn",       "for",     "if",     "inline",
    "linksection", "noalias", "noinline",    "nosuspend", "opaque",   "or",      "orelse", "packed",
    "pub",         "resume",  "return",      "struct",    "suspend",  "switch",  "test",   "threadlocal",
    "try",         "union",   "unreachable", "var",       "volatile", "while",
};

}  // namespace

std::string quoteString(std::string_view bytes) {
  std::string quoted = "\"";
  for (const char byte : bytes) {
    switch (byte) {
      case '\n': quoted += "\\n"; break;
      case '\r': quoted += "\\r"; break;
      case '\t': quoted += "\\t"; break;
      case '\\': quoted += "\\\\"; break;
      case '"': quoted += "\\\""; break;
      default:
        if (isControl(byte) || static_cast<uint8_t>(byte) >= 0x80) {
          quoted += fmt::format("\\x{:02x}", static_cast<uint8_t>(byte));
        } else {
          quoted += byte;
        }
    }
  }
  return quoted + '"';
}

std::string quoteIdentifier(std::string_view name) {
  const bool isWord = !name.empty() && !isDigit(name.front()) && std::ranges::all_of(name, isWordByte);
  if (isWord && name != "_" && !std::ranges::binary_search(kKeywords, name)) return std::string(name);
  return '@' + quoteString(name);
}

}  // namespace kzig
