#pragma once

/// Reads a linked AMD code object. All of it throws a `Failure` for bytes that are cut short or malformed.

#include <cstdint>
#include <string_view>

namespace kzig::abi {

/// What a kernel's descriptor says, and HIP does not pass on.
struct KernelStack {
  /// The frames that the code generator could add up, for each item.
  uint32_t fixedBytes = 0;
  /// Whether there are others, because of recursion or a call through a pointer.
  bool isDynamic = false;
};

KernelStack stackInCodeObject(std::string_view code, std::string_view kernel);

/// That it is a shared object for AMD, and has all of its sections.
void checkCodeObject(std::string_view code);

}  // namespace kzig::abi
