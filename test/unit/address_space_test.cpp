#include "target/address_space.h"

#include <catch2/catch.hpp>

namespace kzig {

TEST_CASE("address spaces are found by Zig's spelling") {
  CHECK(addressSpaceNamed("shared") == AddressSpace::shared);
  CHECK(addressSpaceNamed("private") == AddressSpace::private_);
  CHECK(toText(AddressSpace::physical_storage_buffer) == "physical_storage_buffer");
  CHECK(!addressSpaceNamed("private_"));
}

}  // namespace kzig
