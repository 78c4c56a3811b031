#include "support/stack.h"

#include <catch2/catch.hpp>
#include <stdexcept>

namespace kzig {
namespace {

/// Recurses until the stack is low, and returns how many frames of 1 MiB that took.
size_t descend() {
  volatile char frame[1 << 20];
  frame[0] = 1;
  if (stackIsLow()) return 0;
  const size_t below = descend();
  return below + frame[0];
}

TEST_CASE("the large stack is low only near its end") {
  size_t depth = 0;
  runOnLargeStack([&] { depth = descend(); });
  CHECK(depth > 400);
  CHECK(depth < 512);
  CHECK_FALSE(stackIsLow());
}

TEST_CASE("an exception leaves the large stack") {
  CHECK_THROWS_WITH(runOnLargeStack([] { throw std::runtime_error("inside"); }), "inside");
}

}  // namespace
}  // namespace kzig
