#pragma once

/// What a module needs of its device. Microsoft's validator refuses a module that states more or less than
/// it uses.

#include <cstdint>
#include <string>
#include <vector>

#include "abi/spirv.h"

namespace kzig::codegen::dxil {

/// A model of major version 6, by its minor one. kzig has no use for those between these.
enum class ShaderModel : uint8_t {
  base = 0,
  /// A function can ask that subnormal `f32` values are kept.
  subnormals = 2,
  /// Atomics can have 64 bits.
  wide_atomics = 6,
};

constexpr uint32_t minorVersion(ShaderModel model) { return static_cast<uint32_t>(model); }

enum class Feature : uint8_t {
  none,
  raw_buffers,
  many_buffers,
  int64,
  doubles,
  /// Division, `fma`, and conversion to and from integers.
  double_extensions,
  waves,
  wide_shared_atomics,
};

class Features {
 public:
  void add(Feature feature) { bits_ |= bitOf(feature); }
  bool has(Feature feature) const { return (bits_ & bitOf(feature)) != 0; }

 private:
  static uint32_t bitOf(Feature feature) { return 1U << static_cast<unsigned>(feature); }

  uint32_t bits_ = 0;
};

/// The container's part `SFI0` and the entry point's metadata number the same features in two ways.
uint64_t containerFlags(Features features);
uint64_t entryFlags(Features features);

/// The first is the model's profile, such as `cs_6_0`.
std::vector<std::string> capabilitiesOf(ShaderModel model, Features features);
std::vector<abi::Requirement> requirementsOf(ShaderModel model, Features features);

}  // namespace kzig::codegen::dxil
