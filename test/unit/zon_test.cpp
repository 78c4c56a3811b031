#include <catch2/catch.hpp>
#include <string>

#include "astgen/astgen.h"

namespace kzig::astgen {
namespace {

/// The ZIR of a ZON file, or its first error.
std::string lowerZon(std::string text) {
  const SourceFile source("test.zon", std::move(text));
  std::vector<Diagnostic> errors;
  NameTable names;
  const auto tree = syntax::parse(source, syntax::Mode::zon, errors);
  const auto file = tree != nullptr ? lower(*tree, names, errors) : nullptr;
  return file != nullptr ? zir::print(*file) : errors.front().message;
}

TEST_CASE("a ZON file is one constant that takes the result type") {
  CHECK_THAT(lowerZon(".{ 1, inf, null }"),
             Catch::Contains("array_init(elements: [1, float(inf), null], target: %0"));
}

TEST_CASE("ZON allows only literals") {
  CHECK(lowerZon(".{ .a = undefined }") == "invalid expression");
  CHECK(lowerZon("u8{}") == "types are not available in ZON");
  CHECK(lowerZon("-nan") == "expected number or 'inf' after '-'");
  CHECK(lowerZon("&.{}") == "pointers are not available in ZON");
  CHECK(lowerZon("(1)") == "expression grouping is not allowed in ZON");
  CHECK(lowerZon("@import(\"a\")") == "builtin function calls are not allowed in ZON");
  CHECK(lowerZon("error.A") == "errors are not available in ZON");
  CHECK(lowerZon(".{1 + 2}") == "operator '+' is not allowed in ZON");
  CHECK(lowerZon("f()") == "only literals are allowed in ZON");
  CHECK(lowerZon("1;") == "expected 'EOF', found ';'");
}

}  // namespace
}  // namespace kzig::astgen
