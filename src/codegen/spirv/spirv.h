#pragma once

/// From optimised LLVM IR to a SPIR-V module. `legal.h` says what that IR may hold.

#include <llvm-c/TargetMachine.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "codegen/spirv/binary.h"

namespace kzig::codegen::spirv {

enum class Environment : uint8_t { vulkan, opencl };

/// Whether the device computes with `f16`, or the module does so with `f32` and needs no `Float16`.
enum class Halves : uint8_t { native, emulated };

/// Something that SPIR-V cannot express, found in the function or global `symbol`.
class Unsupported : public std::runtime_error {
 public:
  Unsupported(std::string_view inSymbol, const std::string& message)
      : std::runtime_error(message), symbol(inSymbol) {}

  std::string symbol;
};

/// Runs all passes, which leave `module` fit for nothing else, and writes the result.
Binary compile(LLVMModuleRef module, LLVMTargetMachineRef machine, Environment environment,
               Halves halves = Halves::native);

}  // namespace kzig::codegen::spirv
