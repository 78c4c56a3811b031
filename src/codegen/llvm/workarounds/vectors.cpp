#include <algorithm>
#include <bit>
#include <unordered_set>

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

bool hasOddLanes(IrType type) {
  return isVector(type) && isInteger(laneType(type)) && !std::has_single_bit(laneBits(type));
}

IrType integerAsWideAs(Builder& ir, IrType vector) { return ir.intType(totalBits(vector)); }

/// A `bitcast` in which shifts take odd lanes apart or put them together.
IrValue reinterpret(Builder& ir, IrValue value, IrType type) {
  IrType source = LLVMTypeOf(value);
  // A lane that nothing uses may be poison, which must not spread to the others.
  if (isVector(source)) value = LLVMBuildFreeze(ir.get(), value, "");
  if (hasOddLanes(source)) {
    IrValue bits = LLVMConstNull(integerAsWideAs(ir, source));
    for (unsigned index = 0; index < LLVMGetVectorSize(source); ++index) {
      IrValue lane = ir.resize(ir.lane(value, index), LLVMTypeOf(bits));
      bits = ir.binary(LLVMOr, bits, ir.binary(LLVMShl, lane, index * laneBits(source)));
    }
    value = bits;
  }
  if (!hasOddLanes(type)) return ir.cast(LLVMBitCast, value, type);
  IrValue bits = ir.cast(LLVMBitCast, value, integerAsWideAs(ir, type));
  IrValue vector = LLVMGetPoison(type);
  for (unsigned index = 0; index < LLVMGetVectorSize(type); ++index) {
    IrValue lane = ir.resize(ir.binary(LLVMLShr, bits, index * laneBits(type)), laneType(type));
    vector = ir.withLane(vector, index, lane);
  }
  return vector;
}

/// LLVM's scalariser leaves whole what depends on how odd lanes are packed: a load, a store or a `bitcast`.
void unpackOddLanes(Builder& ir, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode != LLVMLoad && opcode != LLVMStore && opcode != LLVMBitCast) return;
  IrValue operand = LLVMGetOperand(instruction, 0);
  IrType type = LLVMTypeOf(instruction);
  if (!hasOddLanes(type) && !hasOddLanes(LLVMTypeOf(operand))) return;
  if (opcode == LLVMStore) {
    LLVMSetOperand(instruction, 0, reinterpret(ir, operand, integerAsWideAs(ir, LLVMTypeOf(operand))));
    return;
  }
  if (opcode == LLVMLoad) operand = reloadAsInteger(ir, instruction, totalBits(type));
  replaceAndErase(instruction, reinterpret(ir, operand, type));
}

/// LLVM has types for 5 to 7 lanes of `f16`, which AMD's code generator does not expect.
bool isOddRowOfHalves(IrType type) {
  return isVector(type) && LLVMGetTypeKind(laneType(type)) == LLVMHalfTypeKind &&
         LLVMGetVectorSize(type) > 4 && LLVMGetVectorSize(type) < 8;
}

}  // namespace

std::vector<IrValue> sourcesOfLanes(IrValue value) {
  std::vector<IrValue> sources;
  std::unordered_set<IrValue> seen;
  for (std::vector<IrValue> pending = {value}; !pending.empty();) {
    IrValue next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const std::optional<LLVMOpcode> opcode = opcodeOf(next);
    if (opcode == LLVMInsertElement || opcode == LLVMShuffleVector) {
      pending.insert(pending.end(), {LLVMGetOperand(next, 0), LLVMGetOperand(next, 1)});
    } else if (opcode == LLVMExtractElement || opcode == LLVMFreeze) {
      pending.push_back(LLVMGetOperand(next, 0));
    } else {
      sources.push_back(next);
    }
  }
  return sources;
}

void scalarizeSingleLanes(const Target& /*target*/, IrValue function) {
  // The pass leaves a vector of several numbers whole if it has no more than `min-bits`.
  scalarizeIf(function, "scalarizer<min-bits=1000000000>",
              [](IrType type) { return LLVMGetVectorSize(type) == 1; });
}

void scalarizeLongOddLanes(const Target& /*target*/, IrValue function) {
  scalarizeIf(function, "scalarizer", [](IrType type) { return laneBits(type) > 32 && laneBits(type) < 64; });
}

void scalarizeOddLanes(const Target& /*target*/, IrValue function) {
  Builder ir(LLVMGetGlobalParent(function));
  for (IrValue instruction : instructionsOf(function)) {
    LLVMPositionBuilderBefore(ir.get(), instruction);
    unpackOddLanes(ir, instruction);
  }
  scalarizeIf(function, "expand-reductions,scalarizer", hasOddLanes);
}

void keepConversionFromAccess(Builder& ir, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode != LLVMFPExt && opcode != LLVMStore) return;
  IrValue value = LLVMGetOperand(instruction, 0);
  IrType type = LLVMTypeOf(value);
  const bool isRowOfBits = isVector(type) && opcodeOf(value) == LLVMTrunc && laneBits(type) == 1;
  if (isOddRowOfHalves(type) || isRowOfBits) hideOperand(ir, instruction, 0);
}

void padCastToVector(Builder& ir, IrValue instruction) {
  IrType type = LLVMTypeOf(instruction);
  if (LLVMGetInstructionOpcode(instruction) != LLVMBitCast || !isVector(type)) return;
  IrValue source = LLVMGetOperand(instruction, 0);
  const unsigned length = LLVMGetVectorSize(type);
  const bool isLaneByLane = isVector(LLVMTypeOf(source)) && LLVMGetVectorSize(LLVMTypeOf(source)) == length;
  if (std::has_single_bit(length) || isLaneByLane) return;

  IrType paddedType = LLVMVectorType(laneType(type), std::bit_ceil(length));
  IrValue bits =
      ir.resize(reinterpret(ir, source, integerAsWideAs(ir, type)), integerAsWideAs(ir, paddedType));
  IrValue padded = ir.cast(LLVMBitCast, bits, paddedType);
  IrValue vector = LLVMGetPoison(type);
  for (unsigned index = 0; index < length; ++index)
    vector = ir.withLane(vector, index, ir.lane(padded, index));
  replaceAndErase(instruction, vector);
}

}  // namespace kzig::codegen::workarounds
