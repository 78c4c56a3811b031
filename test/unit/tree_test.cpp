#include "syntax/tree.h"

#include <catch2/catch.hpp>
#include <string>

#include "support/stack.h"

namespace kzig::syntax {
namespace {

/// A file that is one expression.
class Expression {
 public:
  explicit Expression(std::string text)
      : source_("test.zig", std::move(text)), tree_(parse(source_, Mode::zon, errors_)) {}

  std::string firstError() const { return errors_.empty() ? "" : errors_.front().message; }

  /// The source text that a message about this part would underline.
  std::string underlined(Part part, size_t index = 0) const {
    REQUIRE(firstError().empty());
    const SourceSpan span = Location{tree_.get(), tree_->operand(Node::root)}.at(part, index).span();
    return std::string(source_.text().substr(span.begin, span.end - span.begin));
  }

 private:
  SourceFile source_;
  std::vector<Diagnostic> errors_;
  std::unique_ptr<Tree> tree_;
};

TEST_CASE("operators group by precedence, then to the left") {
  CHECK(Expression("a + b * c").underlined(Part::rhs) == "b * c");
  CHECK(Expression("a - b - c").underlined(Part::lhs) == "a - b");
  CHECK(Expression("a << b + c").underlined(Part::rhs) == "b + c");
  CHECK(Expression("a == b & c").underlined(Part::rhs) == "b & c");
  CHECK(Expression("a or b and c").underlined(Part::rhs) == "b and c");
  CHECK(Expression("a orelse b | c").underlined(Part::lhs) == "a orelse b");
  CHECK(Expression("-a.b().* * c").underlined(Part::lhs) == "-a.b().*");
  CHECK(Expression("?E!T").underlined(Part::type) == "E!T");
}

TEST_CASE("a location picks out parts of a node") {
  CHECK(Expression("a.b(1, 2 + 3)").underlined(Part::item, 1) == "2 + 3");
  CHECK(Expression("a.b(1)").underlined(Part::name) == "b");
  CHECK(Expression("a[b..c :d]").underlined(Part::slice_end) == "c");
  CHECK(Expression("T{ .a = 1, .b = f() }").underlined(Part::item, 1) == "f()");
  CHECK(Expression("T{ .a = 1, .b = f() }").underlined(Part::item_name, 1) == "b");
  CHECK(Expression("[*:0]align(4) addrspace(.shared) u8").underlined(Part::address_space) == ".shared");
  CHECK(Expression("for (a, 0..) |*item, i| {}").underlined(Part::capture, 1) == "i");
  CHECK(Expression("fn (comptime a: []u8) void").underlined(Part::item_type) == "[]u8");
  CHECK(Expression("union { const a = 1; b: u8, c: u16 }").underlined(Part::item, 1) == "c: u16");
  CHECK(Expression(R"(asm ("" : [a] "=r" (b) : [c] "r" (d)))").underlined(Part::item, 1) == R"([c] "r" (d))");
}

TEST_CASE("a node stands for a part that it lacks") {
  CHECK(Expression("f(1)").underlined(Part::item, 5) == "f(1)");
  CHECK(Expression("[]u8").underlined(Part::sentinel) == "[]u8");
}

TEST_CASE("a span stays on the line of its main token") {
  CHECK(Expression("a\n  + b").underlined(Part::whole) == "+ b");
  CHECK(Expression("f(\n  a)").underlined(Part::whole) == "f(");
}

TEST_CASE("nesting has a limit") {
  const auto nested = [](size_t depth) { return std::string(depth, '(') + "1" + std::string(depth, ')'); };
  runOnLargeStack([&] {
    CHECK(Expression(nested(9'000)).firstError().empty());
    CHECK(Expression(nested(11'000)).firstError() == "code is nested too deeply; the limit is 10000 levels");
  });
}

TEST_CASE("a wrong encoding is named") {
  CHECK(Expression(std::string("\xff\xfe"
                               "1\0",
                               4))
            .firstError() == "file is encoded as UTF-16, but Zig source must be UTF-8");
}

TEST_CASE("a file may end anywhere") {
  const std::string text =
      R"(struct { a: u8 = 'x', pub fn f(b: anytype) !void { l: for (b) |*c| { defer c.* += "d"; } } })";
  REQUIRE(Expression(text).firstError().empty());
  for (size_t length = text.find('{'); length < text.size(); ++length) {
    CAPTURE(length);
    CHECK_FALSE(Expression(text.substr(0, length)).firstError().empty());
  }
}

}  // namespace
}  // namespace kzig::syntax
