#pragma once

/// From optimised LLVM IR to a SPIR-V module. `codegen/legalize/legal.h` says what that IR may hold.

#include <llvm-c/TargetMachine.h>

#include "codegen/spirv/binary.h"

namespace kzig::codegen::spirv {

/// Legalises the module, which leaves it fit for nothing else, and writes the result.
Binary compile(LLVMModuleRef module, LLVMTargetMachineRef machine, const Target& target, bool verifies);

}  // namespace kzig::codegen::spirv
