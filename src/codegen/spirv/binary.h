#pragma once

/// A finished SPIR-V module, and what its host must know of it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "target/stack.h"

namespace kzig::codegen::spirv {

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

struct Binary {
  std::vector<uint32_t> words;
  Globals globals;
  /// The kernels that use dynamic shared memory. On OpenCL they end in two more parameters: a `local`
  /// pointer, and its length in bytes as a `u64`.
  std::vector<std::string> dynamicSharedKernels;
  /// On Vulkan, the kernels whose groups the device sees as one row.
  std::vector<std::string> flatKernels;
  /// On OpenCL, the kernels in which the waves of a group may reach different wave operations.
  std::vector<std::string> divergentWaveKernels;
  /// On Vulkan, the ids of the constant arrays that no kernel reads if the host gives the block of globals.
  std::vector<uint32_t> copiedTables;
  std::vector<Requirement> requirements;
  /// On Vulkan, what some drivers get wrong.
  bool hasLoops = false;
  bool needsFusedMultiplyAdd = false;
  /// Only recursion takes any: the driver finds room for all other variables.
  StackNeeds stacks;
};

/// What a host that has asked its Vulkan device can do better than a module for all devices.
struct Adaptation {
  /// The widths of the floats that get `DenormPreserve`.
  std::vector<uint32_t> subnormalWidths;
  /// Whether to ask for maximal reconvergence, instead of subgroup uniform control flow.
  bool reconvergesMaximally = false;
};

/// The result needs the block of globals, for it lacks the content of `Binary::copiedTables`.
std::vector<uint32_t> adaptToDevice(const Binary& binary, const Adaptation& adaptation);

/// Changes the default of a specialisation constant of 32 bits, which works with any driver.
std::vector<uint32_t> specialize(std::span<const uint32_t> words, uint32_t specId, uint32_t value);

/// In the syntax of `spirv-as`.
std::string disassemble(std::span<const uint32_t> words);

/// The names of the capabilities that a module declares, such as `Int64`.
std::vector<std::string> capabilitiesOf(std::span<const uint32_t> words);

}  // namespace kzig::codegen::spirv
