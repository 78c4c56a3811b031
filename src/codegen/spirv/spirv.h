#pragma once

/// From optimised LLVM IR to a SPIR-V module. `legal.h` says what that IR may hold.

#include <llvm-c/TargetMachine.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kzig::codegen::spirv {

enum class Environment : uint8_t { vulkan, opencl };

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

/// Something that SPIR-V cannot express, found in the function or global `symbol`.
class Unsupported : public std::runtime_error {
 public:
  Unsupported(std::string_view inSymbol, const std::string& message)
      : std::runtime_error(message), symbol(inSymbol) {}

  std::string symbol;
};

/// Runs all passes, which leave `module` fit for nothing else, and writes the result.
Binary compile(LLVMModuleRef module, LLVMTargetMachineRef machine, Environment environment);

/// In the syntax of `spirv-as`.
std::string disassemble(std::span<const uint32_t> words);

/// The names of the capabilities that a module declares, such as `Int64`.
std::vector<std::string> capabilitiesOf(std::span<const uint32_t> words);

}  // namespace kzig::codegen::spirv
