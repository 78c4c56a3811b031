#include "support/spelling.h"

#include <array>
#include <catch2/catch.hpp>

namespace kzig {
namespace {

constexpr auto kNames = std::to_array<std::string_view>({"debug", "fast", "last", "small", "x", "sm_90"});

std::string closestTo(std::string_view name) {
  return std::string(closestName(name, kNames).value_or("none"));
}

TEST_CASE("each kind of slip is one edit") {
  CHECK(closestTo("smal") == "small");
  CHECK(closestTo("smalll") == "small");
  CHECK(closestTo("smell") == "small");
  CHECK(closestTo("fsat") == "fast");
  CHECK(closestTo("sm90") == "sm_90");
}

TEST_CASE("case costs nothing") {
  CHECK(closestTo("DEBUG") == "debug");
  CHECK(closestTo("X") == "x");
}

TEST_CASE("the nearest name wins, then the one that differs latest, then the first") {
  CHECK(closestName("gfx110", std::to_array<std::string_view>({"gfx1010", "gfx1100"})) == "gfx1100");
  CHECK(closestTo("lastly") == "last");
  CHECK(closestTo("last") == "last");
  CHECK(closestTo("cast") == "fast");
}

TEST_CASE("a name that is like no other has no suggestion") {
  CHECK(closestTo("quick") == "none");
  CHECK(closestTo("y") == "none");
  CHECK(closestTo("") == "none");
  CHECK(didYouMean("quick", kNames).empty());
  CHECK(didYouMean("debgu", kNames) == " (did you mean 'debug'?)");
}

}  // namespace
}  // namespace kzig
