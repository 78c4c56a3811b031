#include "syntax/literal.h"

#include <catch2/catch.hpp>
#include <string>

#include "support/text.h"

namespace kzig::syntax {
namespace {

std::string decoded(std::string_view token) {
  std::string bytes;
  decodeString(token, bytes);
  return bytes;
}

TEST_CASE("escapes in strings") {
  CHECK(decoded(R"("a\n\r\t\\\'\"")") == "a\n\r\t\\'\"");
  CHECK(decoded(R"(@"\x41\xff")") == "A\xff");
  CHECK(decoded(R"("\u{7f}\u{e9}\u{6f22}\u{1f600}")") == "\x7fé漢\xf0\x9f\x98\x80");
}

TEST_CASE("every byte survives quoting") {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  CHECK(decoded(quoteString(bytes)) == bytes);
}

TEST_CASE("characters are code points") {
  CHECK(decodeCharacter("'a'") == 'a');
  CHECK(decodeCharacter(R"('\'')") == '\'');
  CHECK(decodeCharacter(R"('\xff')") == 0xff);
  CHECK(decodeCharacter("'漢'") == 0x6f22);
  CHECK(decodeCharacter(R"('\u{10ffff}')") == 0x10ffff);
  CHECK_THROWS_AS(decodeCharacter("'\xe6\xbc'"), LiteralError);
}

TEST_CASE("integers are small up to 64 bits") {
  CHECK(decodeNumber("0o17").value == 15);
  CHECK(decodeNumber("0xE_e").value == 0xee);
  CHECK(decodeNumber("18446744073709551615").value == UINT64_MAX);
  CHECK(decodeNumber("18446744073709551615").kind == NumberLiteral::Kind::small_integer);

  const NumberLiteral big = decodeNumber("0x1_0000_0000_0000_0000");
  CHECK(big.kind == NumberLiteral::Kind::big_integer);
  CHECK(big.base == 16);
  CHECK(big.digits == "10000000000000000");
}

TEST_CASE("a period or an exponent makes a float") {
  CHECK(decodeNumber("1e3").kind == NumberLiteral::Kind::floating);
  CHECK(decodeNumber("0x1_0.8p-1").digits == "10.8p-1");
}

}  // namespace
}  // namespace kzig::syntax
