#include <catch2/catch.hpp>
#include <string>

#include "astgen/astgen.h"

namespace kzig::astgen {
namespace {

/// The first error in a ZON file, if any.
std::string firstError(std::string text) {
  const SourceFile source("test.zon", std::move(text));
  std::vector<Diagnostic> errors;
  NameTable names;
  const auto tree = syntax::parse(source, syntax::Mode::zon, errors);
  const auto file = tree != nullptr ? lower(*tree, names, errors) : nullptr;
  return file != nullptr ? "" : errors.front().message;
}

TEST_CASE("ZON has scalars, structs and tuples") {
  CHECK(firstError(R"(.{ .a = .{ -1, -inf, nan, 'b', "c" }, .d = .e, .f = null })").empty());
}

TEST_CASE("ZON literals must be well formed") {
  CHECK(firstError(".{1__0}") == "repeated digit separator");
  CHECK(firstError("-0") == "integer literal '-0' is ambiguous");
  CHECK(firstError(R"(.{ .@"\q" = 1 })") == "invalid escape character: 'q'");
  CHECK(firstError(".{ .a = 1, .a = 2 }") == "duplicate struct field name");
}

TEST_CASE("ZON allows only literals") {
  CHECK(firstError(".{ .a = undefined }") == "invalid expression");
  CHECK(firstError("u8{}") == "types are not available in ZON");
  CHECK(firstError("-nan") == "expected number or 'inf' after '-'");
  CHECK(firstError("&.{}") == "pointers are not available in ZON");
  CHECK(firstError("(1)") == "expression grouping is not allowed in ZON");
  CHECK(firstError("@import(\"a\")") == "builtin function calls are not allowed in ZON");
  CHECK(firstError("error.A") == "errors are not available in ZON");
  CHECK(firstError(".{1 + 2}") == "operator '+' is not allowed in ZON");
  CHECK(firstError("f()") == "only literals are allowed in ZON");
  CHECK(firstError("1;") == "expected 'EOF', found ';'");
}

}  // namespace
}  // namespace kzig::astgen
