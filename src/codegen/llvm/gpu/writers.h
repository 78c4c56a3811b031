#pragma once

/// From optimised LLVM IR to a format that LLVM cannot write: SPIR-V, DXIL or WGSL.

#include <llvm-c/TargetMachine.h>

#include <string>
#include <string_view>

#include "codegen/legalize/binary.h"
#include "codegen/options.h"

namespace kzig::codegen {

/// Legalises the module, which leaves it fit for nothing else, and writes the result.
legalize::Binary writeModule(LLVMModuleRef module, LLVMTargetMachineRef machine, const Target& target,
                             const Options& options);

/// What `-femit-asm` shows of that code.
std::string textOf(std::string_view code, const Target& target);

}  // namespace kzig::codegen
