#include "target/address_space.h"

#include <algorithm>
#include <array>

namespace kzig {
namespace {

// clang-format off
constexpr auto kNames = std::to_array<std::string_view>({
    "generic", "gs", "fs", "ss", "far",
    "global", "constant", "param", "shared", "local",
    "private", "input", "output", "uniform", "push_constant", "storage_buffer", "physical_storage_buffer",
    "flash", "flash1", "flash2", "flash3", "flash4", "flash5",
    "cog", "hub", "lut", "externref", "funcref",
});
// clang-format on
static_assert(kNames.size() == static_cast<size_t>(AddressSpace::funcref) + 1);

}  // namespace

std::string_view toText(AddressSpace space) { return kNames[static_cast<size_t>(space)]; }

std::optional<AddressSpace> addressSpaceNamed(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<AddressSpace>(found - kNames.begin());
}

}  // namespace kzig
