#pragma once

/// What a module says of itself twice: in its metadata, and in the parts of its container.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "codegen/dxil/features.h"

namespace kzig::codegen::dxil {

/// DXIL's numbers for the kinds of resource.
inline constexpr uint32_t kRawBufferKind = 11;
inline constexpr uint32_t kConstantBufferKind = 13;

/// A raw buffer in a register `u` of space 0: HLSL's `RWByteAddressBuffer`.
struct RawBuffer {
  uint32_t binding = 0;
  /// HLSL's `globallycoherent`. Without it, other groups need not see what one writes.
  bool isCoherent = false;
  bool hasWideAtomics = false;
};

struct Shader {
  std::string name;
  std::array<uint32_t, 3> groupSize = {};
  ShaderModel model = ShaderModel::base;
  Features features = {};
  /// Of the constant buffer in `b0`; 0 if the kernel does not read it.
  uint32_t uniformBytes = 0;
  /// Those that the kernel touches.
  std::vector<RawBuffer> buffers = {};
};

}  // namespace kzig::codegen::dxil
