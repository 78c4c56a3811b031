#pragma once

/// Changes that a host makes to a SPIR-V module, once it knows its device or its launch.

#include <cstdint>
#include <span>
#include <vector>

namespace kzig::runtime::drivers {

/// What a host that has asked its Vulkan device can do better than a module for all devices.
struct Adaptation {
  /// The widths of the floats that get `DenormPreserve`.
  std::vector<uint32_t> subnormalWidths;
  /// Whether to ask for maximal reconvergence, instead of subgroup uniform control flow.
  bool reconvergesMaximally = false;
};

/// The result needs the block of globals, for it lacks the content of `copiedTables`.
std::vector<uint32_t> adaptToDevice(std::span<const uint32_t> words, std::span<const uint32_t> copiedTables,
                                    const Adaptation& adaptation);

/// Changes the default of a specialisation constant of 32 bits, which works with any driver.
std::vector<uint32_t> specialize(std::span<const uint32_t> words, uint32_t specId, uint32_t value);

}  // namespace kzig::runtime::drivers
