#pragma once

/// The operations that items must reach together.

#include <llvm-c/TargetMachine.h>

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

bool isGroupBarrier(IrValue instruction);
bool isWaveOperation(IrValue instruction);
inline bool isMeeting(IrValue instruction) {
  return isGroupBarrier(instruction) || isWaveOperation(instruction);
}

/// Where some edges return to a loop's header with no barrier or wave operation on the way, and others after
/// one, makes an inner loop of the first kind. The optimiser can fold two nested loops into one like that,
/// and items that are still going round the inner one must be waited for.
void separateInnerLoops(IrValue kernel, LLVMTargetMachineRef machine);

}  // namespace kzig::codegen::legalize
