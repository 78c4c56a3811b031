#pragma once

/// The most that one kernel may take in DXIL and WGSL.

#include <cstdint>
#include <span>
#include <string_view>

namespace kzig {

struct Limit {
  enum class Kind : uint8_t {
    buffers,
    group_items,
    group_x,
    group_y,
    group_z,
    shared_bytes,
    parameter_bytes
  };

  Kind kind;
  /// As WebGPU spells it.
  std::string_view name;
  /// What it counts, to follow a number.
  std::string_view unit;
  /// What every device has. Many have more, for a host that asks.
  uint32_t onWebGpu;
  uint32_t onDirect3d;
};

std::span<const Limit> kernelLimits();

}  // namespace kzig
