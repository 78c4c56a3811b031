#pragma once

/// What a SPIR-V module and its host agree on, beyond what other targets need.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kzig::abi {

/// Vulkan's specialisation constants. Those of the group size are this one and the next two.
inline constexpr uint32_t kGroupSizeId = 0;
inline constexpr uint32_t kGlobalsAddressId = 1000;
inline constexpr uint32_t kDynamicSharedBytesId = 1001;
/// OpenCL has this one too.
inline constexpr uint32_t kStackBytesId = 1002;

/// An OpenCL module with mutable globals has these kernels. Each takes one buffer of `Globals::content`'s
/// size, and works with any number of items.
inline constexpr std::string_view kWriteGlobalsKernel = "kzig_write_globals";
inline constexpr std::string_view kReadGlobalsKernel = "kzig_read_globals";

/// A `u32` in the block of globals, where a kernel leaves a `WaveError` if the device's waves are unfit for
/// it.
inline constexpr std::string_view kWaveErrorSymbol = "kzig_wave_error";

enum class WaveError : uint8_t {
  none,
  /// A wave other than the group's last is not full.
  gaps,
  /// A wave has more lanes than a ballot holds, and cannot be split.
  too_wide,
};

/// All mutable globals, the status block among them, as one block of memory.
struct Globals {
  struct Variable {
    std::string symbol;
    uint64_t offset = 0;
    uint64_t size = 0;
  };
  std::vector<Variable> variables;
  /// The first content, in whole words. Pointers in it are right wherever the block lies.
  std::string content;
  uint32_t alignment = 8;
};

/// Something optional that the device must have.
struct Requirement {
  /// As Vulkan or OpenCL spells it: an extension, a feature, a property or a flag.
  std::string name;
  /// Completes "the module needs".
  std::string purpose;

  bool isExtension() const { return name.starts_with("VK_KHR_") || name.starts_with("cl_"); }
};

}  // namespace kzig::abi
