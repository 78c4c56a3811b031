#pragma once

/// Checks what `legal.h` and `passes.h` promise. A broken promise is a `bug` that shows the instruction.

#include <llvm-c/Types.h>

#include "codegen/legalize/format.h"

namespace kzig::codegen::legalize {

/// After `lowerCalls`.
void verifyCalls(LLVMModuleRef module);

/// After `legalizeTypes`.
void verifyTypes(LLVMModuleRef module);

/// After the last pass: both of those, and what the later passes promise.
void verifyFinal(LLVMModuleRef module, const Format& format);

}  // namespace kzig::codegen::legalize
