/// Operations across lanes.

#include <algorithm>
#include <vector>

#include "codegen/llvm/instructions.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using air::Inst;
using air::Reduction;

IrValue shuffleLanes(Builder& ir, IrValue a, IrValue b, std::vector<IrValue>& mask) {
  return LLVMBuildShuffleVector(ir.get(), a, b, LLVMConstVector(mask.data(), mask.size()), "");
}

/// The operand with undefined lanes added, up to `length`.
IrValue widened(Frame& frame, air::Ref operand, IrType lane, uint32_t length) {
  if (operand.type().length() == 0) return LLVMGetUndef(LLVMVectorType(lane, length));
  IrValue vector = scalarOf(frame, operand);
  if (operand.type().length() == length) return vector;
  std::vector<IrValue> mask(length, LLVMGetPoison(frame.ir.intType(32)));
  for (uint32_t index = 0; index < operand.type().length(); ++index) mask[index] = frame.ir.i32(index);
  return shuffleLanes(frame.ir, vector, LLVMGetPoison(LLVMTypeOf(vector)), mask);
}

std::string_view integerReduction(Reduction reduction, bool isSigned) {
  switch (reduction) {
    case Reduction::bit_and: return "and";
    case Reduction::bit_or: return "or";
    case Reduction::bit_xor: return "xor";
    case Reduction::min: return isSigned ? "smin" : "umin";
    case Reduction::max: return isSigned ? "smax" : "umax";
    case Reduction::add: return "add";
    case Reduction::mul: return "mul";
  }
  bug("unknown reduction");
}

IrValue reduceFloats(Builder& ir, Reduction reduction, IrValue vector) {
  IrType type = LLVMTypeOf(vector);
  const auto inOrder = [&](std::string_view name, double start) {
    return ir.intrinsic(name, {type}, {floatConstant(laneType(type), start), vector});
  };
  switch (reduction) {
    case Reduction::min: return ir.overloaded("llvm.vector.reduce.fmin", {vector});
    case Reduction::max: return ir.overloaded("llvm.vector.reduce.fmax", {vector});
    case Reduction::add: return inOrder("llvm.vector.reduce.fadd", -0.0);
    case Reduction::mul: return inOrder("llvm.vector.reduce.fmul", 1.0);
    default: bug("a bitwise reduction of floats");
  }
}

}  // namespace

Lowered lowerSelect(Frame& frame, const Inst& inst) {
  Builder& ir = frame.ir;
  IrValue condition = scalarOf(frame, inst.operands[0]);
  const Lowered a = valueOf(frame, inst.operands[1]);
  const Lowered b = valueOf(frame, inst.operands[2]);
  const Shape& shape = frame.unit.shapes.of(inst.type);
  if (shape.isInMemory()) {
    IrValue ifTrue = genericPointer(frame, a.place);
    IrValue chosen = ir.select(condition, ifTrue, genericPointer(frame, b.place));
    const Place result = storageFor(frame, inst);
    write(frame, result, Place{chosen, std::min(a.place.alignment, b.place.alignment)}, inst.type);
    return result;
  }
  Lowered result;
  for (size_t index = 0; index < shape.leaves().size(); ++index) {
    result.leaves[index] = ir.select(condition, a.leaves[index], b.leaves[index]);
  }
  return result;
}

Lowered lowerShuffle(Frame& frame, const Inst& inst) {
  // LLVM wants two operands of one length.
  const auto length = static_cast<uint32_t>(
      std::max({inst.operands[0].type().length(), inst.operands[1].type().length(), uint64_t{1}}));
  IrType lane = frame.unit.shapes.scalarType(inst.type.child());
  IrValue a = widened(frame, inst.operands[0], lane, length);
  IrValue b = widened(frame, inst.operands[1], lane, length);

  // An undefined choice takes the first lane: LLVM would give poison, which spreads where `undefined` does
  // not.
  std::vector<IrValue> mask(inst.type.length(), frame.ir.i32(0));
  for (size_t index = 0; index < mask.size(); ++index) {
    const Value choice = frame.unit.pool.part(inst.operands[2].value(), index);
    if (choice.isUndefined()) continue;
    const auto number = static_cast<int32_t>(choice.toU64());
    mask[index] = frame.ir.i32(number >= 0 ? number : length + ~number);
  }
  return shuffleLanes(frame.ir, a, b, mask);
}

Lowered lowerReduce(Frame& frame, const Inst& inst) {
  requireHardFloat(frame, inst.type);
  IrValue vector = scalarOf(frame, inst.operands[0]);
  if (inst.type.isFloat())
    return inFloatMode(frame, inst, reduceFloats(frame.ir, inst.detail.reduction, vector));
  const std::string_view name = integerReduction(inst.detail.reduction, inst.type.isSigned());
  return frame.ir.overloaded(fmt::format("llvm.vector.reduce.{}", name), {vector});
}

}  // namespace kzig::codegen
