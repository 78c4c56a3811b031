#include "codegen/llvm/vector_faults.h"

#include <algorithm>

#include "codegen/llvm/run_passes.h"
#include "codegen/llvm/walk.h"

namespace kzig::codegen {
namespace {

bool isIntegerVector(IrType type) { return isVector(type) && isInteger(laneType(type)); }

/// Where such a vector leaves its block, LLVM moves the operation that made it to the width of a register.
/// Division, saturation and the like then see the bits above a narrow lane.
bool hasSingleLane(IrValue instruction) {
  IrType type = LLVMTypeOf(instruction);
  return isIntegerVector(type) && LLVMGetVectorSize(type) == 1;
}

/// On AArch64, LLVM may multiply such lanes with `umull`, which takes only their low 32 bits.
bool hasLongOddLanes(IrValue instruction) {
  IrType type = LLVMTypeOf(instruction);
  return isIntegerVector(type) && laneBits(type) > 32 && laneBits(type) < 64;
}

}  // namespace

void avoidVectorFaults(LLVMModuleRef module, Arch arch) {
  for (IrValue function : functionsOf(module)) {
    const std::vector<IrValue> instructions = instructionsOf(function);
    if (arch == Arch::aarch64 && std::ranges::any_of(instructions, hasLongOddLanes)) {
      runPasses(function, nullptr, "scalarizer");
    } else if (std::ranges::any_of(instructions, hasSingleLane)) {
      // The pass leaves a vector of several numbers whole if it has no more than `min-bits`.
      runPasses(function, nullptr, "scalarizer<min-bits=1000000000>");
    }
  }
}

}  // namespace kzig::codegen
