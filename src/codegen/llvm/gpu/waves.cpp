#include "codegen/llvm/gpu/waves.h"

#include <limits>

#include "codegen/llvm/gpu/platform.h"
#include "support/bug.h"

namespace kzig::codegen {
namespace {

using air::Inst;
using air::LaneChoice;
using air::Reduction;

constexpr unsigned kWordBits = 32;

bool isOneWord(IrType type) {
  const LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMFloatTypeKind || (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == kWordBits);
}

}  // namespace

IrValue sourceLane(Builder& ir, LaneChoice choice, IrValue lane, IrValue operand) {
  switch (choice) {
    case LaneChoice::index: return operand;
    case LaneChoice::bit_xor: return ir.binary(LLVMXor, lane, operand);
    case LaneChoice::up:
      return ir.select(ir.compare(LLVMIntULE, operand, lane), ir.binary(LLVMSub, lane, operand),
                       ir.i32(UINT32_MAX));
    case LaneChoice::down: return ir.overloaded("llvm.uadd.sat", {lane, operand});
  }
  bug("unknown choice of lane");
}

IrValue combineLanes(Builder& ir, const Inst& inst, IrValue a, IrValue b) {
  const bool isFloat = inst.type.isFloat();
  const bool isSigned = inst.type.isSigned();
  switch (inst.detail.reduction) {
    case Reduction::bit_and: return ir.binary(LLVMAnd, a, b);
    case Reduction::bit_or: return ir.binary(LLVMOr, a, b);
    case Reduction::bit_xor: return ir.binary(LLVMXor, a, b);
    case Reduction::min:
      return ir.overloaded(isFloat ? "llvm.minnum" : isSigned ? "llvm.smin" : "llvm.umin", {a, b});
    case Reduction::max:
      return ir.overloaded(isFloat ? "llvm.maxnum" : isSigned ? "llvm.smax" : "llvm.umax", {a, b});
    case Reduction::add: return ir.binary(isFloat ? LLVMFAdd : LLVMAdd, a, b);
    case Reduction::mul: return ir.binary(isFloat ? LLVMFMul : LLVMMul, a, b);
  }
  bug("unknown reduction");
}

IrValue identityOf(const Inst& inst, IrType type) {
  const Reduction reduction = inst.detail.reduction;
  if (inst.type.isFloat()) {
    if (reduction == Reduction::add) return floatConstant(type, -0.0);
    return floatConstant(type, reduction == Reduction::mul ? 1.0 : std::numeric_limits<double>::quiet_NaN());
  }
  const uint64_t leastBits = inst.type.isSigned() ? uint64_t{1} << (inst.type.bits() - 1) : 0;
  switch (reduction) {
    case Reduction::bit_or:
    case Reduction::bit_xor:
    case Reduction::add: return constantOf(type, 0);
    case Reduction::mul: return constantOf(type, 1);
    case Reduction::bit_and: return LLVMConstAllOnes(type);
    case Reduction::min: return constantOf(type, ~leastBits);
    case Reduction::max: return constantOf(type, leastBits);
  }
  bug("unknown reduction");
}

std::vector<IrValue> splitWords(Builder& ir, IrValue value) {
  IrType word = ir.intType(kWordBits);
  if (isOneWord(LLVMTypeOf(value))) return {ir.cast(LLVMBitCast, value, word)};
  IrValue pair = ir.cast(LLVMBitCast, value, LLVMVectorType(word, 2));
  return {ir.lane(pair, 0), ir.lane(pair, 1)};
}

IrValue joinWords(Builder& ir, std::span<const IrValue> words, IrType type) {
  IrValue bits = words.size() == 1 ? words[0] : ir.withLane(ir.splat(words[0], 2), 1, words[1]);
  return ir.cast(LLVMBitCast, bits, type);
}

IrValue GpuPlatform::shuffleNumber(Frame& frame, LaneChoice choice, IrValue value, uint32_t operand) const {
  return mapWords(frame.ir, value,
                  [&](IrValue word) { return shuffle(frame, choice, word, frame.ir.i32(operand)); });
}

IrValue GpuPlatform::waveScan(Frame& frame, const Inst& inst, IrValue value) const {
  Builder& ir = frame.ir;
  IrValue lane = laneId(ir);
  for (uint32_t distance = 1; distance < target.waveSize(); distance *= 2) {
    IrValue earlier = shuffleNumber(frame, LaneChoice::up, value, distance);
    value = ir.select(ir.compare(LLVMIntUGE, lane, distance), combineLanes(ir, inst, earlier, value), value);
  }
  return value;
}

/// A butterfly. In a partial wave only lane 0 is sure to meet every other, so it then tells the rest.
IrValue GpuPlatform::waveReduce(Frame& frame, const Inst& inst, IrValue value) const {
  Builder& ir = frame.ir;
  IrValue lane = laneId(ir);
  IrValue live = liveLanes(frame);
  for (uint32_t mask = target.waveSize() / 2; mask != 0; mask /= 2) {
    IrValue other = shuffleNumber(frame, LaneChoice::bit_xor, value, mask);
    IrValue exists = ir.compare(LLVMIntULT, ir.binary(LLVMXor, lane, mask), live);
    value = ir.select(exists, combineLanes(ir, inst, value, other), value);
  }

  IrBlock whole = ir.currentBlock();
  IrBlock partial = ir.newBlock("partial_wave");
  IrBlock done = ir.newBlock("reduced");
  ir.branch(ir.compare(LLVMIntULT, live, target.waveSize()), partial, done);
  ir.start(partial);
  IrValue first = shuffleNumber(frame, LaneChoice::index, value, 0);
  partial = ir.currentBlock();
  ir.jump(done);
  ir.start(done);
  IrValue result = ir.phi(LLVMTypeOf(value));
  Builder::addIncoming(result, value, whole);
  Builder::addIncoming(result, first, partial);
  return result;
}

}  // namespace kzig::codegen
