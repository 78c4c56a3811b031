#pragma once

/// A finished SPIR-V module, and what its host must know of it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kzig::codegen::spirv {

/// Vulkan's specialisation constants. Those of the group size are this one and the next two.
inline constexpr uint32_t kGroupSizeId = 0;
inline constexpr uint32_t kGlobalsAddressId = 1000;
inline constexpr uint32_t kDynamicSharedBytesId = 1001;

/// An OpenCL module with mutable globals has these kernels. Each takes one buffer of `Globals::content`'s
/// size, and works with any number of items.
inline constexpr std::string_view kWriteGlobalsKernel = "kzig_write_globals";
inline constexpr std::string_view kReadGlobalsKernel = "kzig_read_globals";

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

struct Binary {
  std::vector<uint32_t> words;
  Globals globals;
  /// The kernels that use dynamic shared memory. On OpenCL they end in two more parameters: a `local`
  /// pointer, and its length in bytes as a `u64`.
  std::vector<std::string> dynamicSharedKernels;
};

/// In the syntax of `spirv-as`.
std::string disassemble(std::span<const uint32_t> words);

/// The names of the capabilities that a module declares, such as `Int64`.
std::vector<std::string> capabilitiesOf(std::span<const uint32_t> words);

}  // namespace kzig::codegen::spirv
