#include "syntax/token.h"

#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "support/text.h"

namespace kzig::syntax {
namespace {

using enum TokenKind;

/// The text of each token before the end of the file.
std::vector<std::string> split(const std::string& text) {
  const TokenList tokens = tokenize(text);
  std::vector<std::string> pieces;
  for (size_t i = 0; i + 1 < tokens.kinds.size(); ++i) {
    const uint32_t start = tokens.starts[i];
    pieces.push_back(text.substr(start, findTokenEnd(text, start, tokens.kinds[i]) - start));
  }
  return pieces;
}

std::vector<TokenKind> kindsOf(const std::string& text) { return tokenize(text).kinds; }

TEST_CASE("each punctuation token and keyword is read from its spelling") {
  for (auto index = static_cast<int>(bang); index <= static_cast<int>(kw_while); ++index) {
    const auto kind = static_cast<TokenKind>(index);
    const std::string text(toText(kind));
    CAPTURE(text);
    CHECK(kindsOf(text) == std::vector{kind, end_of_file});
    CHECK(quoteIdentifier(text) == "@\"" + text + '"');
  }
}

TEST_CASE("the longest token wins") {
  using Pieces = std::vector<std::string>;
  CHECK(split("a<<|=b....c") == Pieces{"a", "<<|=", "b", "...", ".", "c"});
  CHECK(split("**p.**") == Pieces{"*", "*", "p", ".*", "*"});
  CHECK(split("constant @\"a\\\"b\" @as") == Pieces{"constant", "@\"a\\\"b\"", "@as"});
  CHECK(split("0..1 1.5.x 1e-3-2") == Pieces{"0", "..", "1", "1.5", ".", "x", "1e-3", "-", "2"});
}

TEST_CASE("only doc comments are tokens") {
  CHECK(kindsOf("// a\n/// b\n//// c\n//! d") ==
        std::vector{doc_comment, container_doc_comment, end_of_file});
}

TEST_CASE("a carriage return is part of the line ending") {
  CHECK(split("\\\\text\r\n// c\r\n/// d\r\n") == std::vector<std::string>{"\\\\text", "/// d"});
  CHECK(kindsOf("// a\rb") == std::vector{invalid, end_of_file});
}

TEST_CASE("a malformed token takes the rest of its line") {
  CHECK(kindsOf("\"open; a\nb") == std::vector{invalid, identifier, end_of_file});
  CHECK(kindsOf("\"\\") == std::vector{invalid, end_of_file});
  CHECK(kindsOf(std::string("a\0b", 3)) == std::vector{identifier, invalid, end_of_file});
}

}  // namespace
}  // namespace kzig::syntax
