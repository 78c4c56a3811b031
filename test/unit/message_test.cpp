#include "runtime/message.h"

#include <bit>
#include <catch2/catch.hpp>

namespace kzig::runtime {
namespace {

/// Template 1 with these words.
std::string show(const std::string& text, std::vector<uint32_t> words) {
  const std::vector<std::string> templates = {"", text};
  const std::vector<std::string> errors = {"Odd"};
  words.insert(words.begin(), 1);
  return formatMessage(words, {templates, errors});
}

std::string showFloat(const std::string& options, float value) {
  return show("{f32 " + options + "}", {std::bit_cast<uint32_t>(value)});
}

TEST_CASE("a message is a run of templates") {
  CHECK(show("{{{u64}}} ", {7, 1, 0, 1, 4, 0, 0}) == "{4294967303} {4} ");
  CHECK(show("{error} {text s:>4} {text X}", {1, 2, 0x6261, 1, 0xff}) == "Odd   ab FF");
}

TEST_CASE("a damaged message shows what it can") {
  CHECK(show("a {u64} b", {7}) == "a ...");
  CHECK(show("{text}", {100, 0x64636261}) == "abcd...");
  CHECK(show("{error}", {2}) == "...");
  CHECK(show("a", {9}) == "a...");
}

TEST_CASE("a malformed template shows what it can") {
  const std::string placeholder =
      GENERATE("{", "}", "{}", "{u}", "{q8}", "{u99999}", "{f7}", "{u8 d:4000000000}");
  CHECK(show("a " + placeholder, {1}) == "a ...");
}

TEST_CASE("integers look as they do in std.fmt") {
  CHECK(show("{i7} {u128 x}", {0x7f, 0, 0, 0, 1}) == "-1 1000000000000000000000000");
  CHECK(show("{i32 d:5}|{u32 d:05}|{i32 X:<5}|{u32 b:*^8}|{u32 o}", {26, 26, 26, 26, 26}) ==
        "  +26|00026|+1A  |*11010**|32");
  CHECK(show("{u8 c:3}{u21 u}{u21 u}{u21 u}{u21 u}", {65, 0xe9, 0x800, 0x1f600, 0xd800}) ==
        "  A\u00e9\u0800\U0001f600\ufffd");
}

TEST_CASE("floats look as they do in std.fmt") {
  CHECK(showFloat("d", 0.1F) == "0.1");
  CHECK(showFloat("d", -0.0F) == "-0");
  CHECK(showFloat("d", 1e20F) == "100000000000000000000");
  CHECK(showFloat("d", 1.25e-7F) == "0.000000125");
  CHECK(showFloat("e", 0) == "0e0");
  CHECK(showFloat("e", -123.456F) == "-1.23456e2");
  CHECK(showFloat("d:.2", 0.125F) == "0.13");
  CHECK(showFloat("d:.2", 9.996F) == "10.00");
  CHECK(showFloat("d:.2", 0.006F) == "0.01");
  CHECK(showFloat("d:.2", 0.0006F) == "0.00");
  CHECK(showFloat(":.0", 2.5F) == "3");
  CHECK(showFloat("e:.2", 9.996F) == "1.00e1");
  CHECK(show("{f32 :5}|{f16}|{f64 e}", {0xffc00000, 0x2e66, 1, 0}) == " -nan|0.1|5e-324");
}

}  // namespace
}  // namespace kzig::runtime
