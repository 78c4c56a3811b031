#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace kzig::syntax {

enum class TokenKind : uint8_t {
#define TOKEN(name, text) name,
#include "syntax/tokens.def"
#undef TOKEN
};

/// An index into a file's tokens.
enum class Token : uint32_t { none = UINT32_MAX };

constexpr Token operator+(Token token, uint32_t count) { return Token{static_cast<uint32_t>(token) + count}; }
constexpr Token operator-(Token token, uint32_t count) { return Token{static_cast<uint32_t>(token) - count}; }
constexpr Token& operator++(Token& token) { return token = token + 1; }

/// The spelling of punctuation or a keyword; for any other kind, a description such as "an identifier".
std::string_view toText(TokenKind kind);

/// The tokens of a file, as parallel arrays. The last is `end_of_file`.
struct TokenList {
  std::vector<TokenKind> kinds;
  std::vector<uint32_t> starts;
};

/// A NUL byte must follow `text`. Never fails: a malformed token is `invalid` and takes the rest of its line.
TokenList tokenize(std::string_view text);

/// The offset after the token that starts at `start`. Ends are found again rather than stored.
uint32_t findTokenEnd(std::string_view text, uint32_t start, TokenKind kind);

}  // namespace kzig::syntax
