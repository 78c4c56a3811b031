#pragma once

/// Where the host puts a kernel's arguments. Compiling and running both go by this.

#include <cstdint>
#include <vector>

#include "abi/image.h"
#include "support/rounding.h"

namespace kzig::abi {

/// Places parameters in order, each at the next offset that suits its alignment.
class ParameterLayout {
 public:
  /// Gives the offset.
  uint64_t add(uint64_t size, uint64_t alignment) {
    const uint64_t offset = roundUp(bytes_, alignment);
    bytes_ = offset + size;
    return offset;
  }

  /// Up to the end of the last one.
  uint64_t bytes() const { return bytes_; }

 private:
  uint64_t bytes_ = 0;
};

/// Of an address in global memory, and of the length that follows it in a slice.
inline constexpr uint64_t kAddressBytes = 8;
inline constexpr uint64_t kLengthBytes = 8;

/// What a driver counts as one argument. A slice is two.
struct Slot {
  uint64_t offset;
  uint64_t size;
  bool isAddress;
};

std::vector<Slot> slotsOf(const KernelInfo& kernel);

}  // namespace kzig::abi
