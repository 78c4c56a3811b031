#pragma once

/// Reads the container in which Direct3D takes a compute shader.

#include <array>
#include <cstdint>
#include <string_view>

namespace kzig::abi {

struct DxilContainer {
  /// Checks the digest and the parts that Direct3D reads, and throws a `Failure` for a fault. The bytes must
  /// outlive it.
  explicit DxilContainer(std::string_view bytes);

  std::string_view bitcode;
  /// The N of shader model 6.N.
  uint32_t minorModel = 0;
  /// The flags of the optional features that it says it needs.
  uint64_t features = 0;
  std::array<uint32_t, 3> groupSize = {};
};

}  // namespace kzig::abi
