#pragma once

/// What an AMD code object says of its kernels, and HIP does not pass on.

#include <cstdint>
#include <string_view>

namespace kzig::device::drivers {

struct KernelStack {
  /// The frames that the code generator could add up, for each item.
  uint32_t fixedBytes = 0;
  /// Whether there are others, because of recursion or a call through a pointer.
  bool isDynamic = false;
};

/// `image` is a linked code object that has the kernel.
KernelStack stackInCodeObject(std::string_view image, std::string_view kernel);

}  // namespace kzig::device::drivers
