#pragma once

#include <llvm-c/TargetMachine.h>

#include "codegen/ir/builder.h"

namespace kzig::codegen {

/// `passes` is in the syntax of `LLVMRunPasses`; `machine` may be null.
void runPasses(LLVMModuleRef module, LLVMTargetMachineRef machine, const char* passes);
void runPasses(IrValue function, LLVMTargetMachineRef machine, const char* passes);

}  // namespace kzig::codegen
