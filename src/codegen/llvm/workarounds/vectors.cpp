#include <algorithm>
#include <bit>

#include "codegen/ir/run_passes.h"
#include "codegen/llvm/workarounds/rewrites.h"

namespace kzig::codegen::workarounds {
namespace {

/// Runs `passes` if the function makes a vector of integers for which `isFaulty` holds.
void scalarizeIf(IrValue function, const char* passes, bool (*isFaulty)(IrType)) {
  const bool hasOne = std::ranges::any_of(instructionsOf(function), [&](IrValue instruction) {
    IrType type = LLVMTypeOf(instruction);
    return isVector(type) && isInteger(laneType(type)) && isFaulty(type);
  });
  if (hasOne) runPasses(function, nullptr, passes);
}

}  // namespace

void scalarizeSingleLanes(const Target& /*target*/, IrValue function) {
  // The pass leaves a vector of several numbers whole if it has no more than `min-bits`.
  scalarizeIf(function, "scalarizer<min-bits=1000000000>",
              [](IrType type) { return LLVMGetVectorSize(type) == 1; });
}

void scalarizeLongOddLanes(const Target& /*target*/, IrValue function) {
  scalarizeIf(function, "scalarizer", [](IrType type) { return laneBits(type) > 32 && laneBits(type) < 64; });
}

void scalarizeOddLanes(const Target& /*target*/, IrValue function) {
  scalarizeIf(function, "expand-reductions,scalarizer",
              [](IrType type) { return !std::has_single_bit(laneBits(type)); });
}

}  // namespace kzig::codegen::workarounds
