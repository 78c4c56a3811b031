#include "support/diagnostic.h"

#include <catch2/catch.hpp>
#include <string>

namespace kzig {
namespace {

TEST_CASE("an error shows its line, notes and reference trace") {
  const SourceFile file("a.zig", "const a = b + cc;\nconst b = 1;\n");
  const SourceSpan sum{&file, 10, 12, 16};
  const SourceSpan name{&file, 24, 24, 25};
  const Diagnostic error{
      sum, "bad sum", {{sum, "same place"}, {name, "other place"}}, {{name, "f"}, {name, "g"}}};
  CHECK(render(error, {.referenceLimit = 1}) ==
        "a.zig:1:13: error: bad sum\n"
        "const a = b + cc;\n"
        "          ~~^~~~\n"
        "a.zig:1:13: note: same place\n"
        "a.zig:2:7: note: other place\n"
        "const b = 1;\n"
        "      ^\n"
        "referenced by:\n"
        "    f: a.zig:2:7\n"
        "    1 reference(s) hidden; use '-freference-trace=2' to see all references\n");
}

TEST_CASE("a byte order mark, CRLF and tabs do not move the caret") {
  const SourceFile clean("a.zig", "a\n b\n");
  const SourceFile odd("a.zig",
                       "\xef\xbb\xbf"
                       "a\r\n\tb\r\n");
  CHECK(render({{&odd, 4, 4, 5}, "here"}, {}) == render({{&clean, 3, 3, 4}, "here"}, {}));
}

TEST_CASE("the caret counts characters") {
  const SourceFile file("a.zig", "\"é\" x");
  CHECK(render({{&file, 5, 5, 6}, "here"}, {}) == "a.zig:1:6: error: here\n\"é\" x\n    ^\n");
}

TEST_CASE("a long line is cut around the caret") {
  const SourceFile file("a.zig", std::string(5000, 'a') + '!' + std::string(5000, 'b'));
  CHECK(render({{&file, 5000, 5000, 5001}, "here"}, {}) ==
        "a.zig:1:5001: error: here\n..." + std::string(200, 'a') + '!' + std::string(199, 'b') + "...\n" +
            std::string(203, ' ') + "^\n");
}

TEST_CASE("an error needs no place, and may have several lines") {
  CHECK(render({{}, "first\nsecond"}, {}) == "error: first\n       second\n");
}

}  // namespace
}  // namespace kzig
