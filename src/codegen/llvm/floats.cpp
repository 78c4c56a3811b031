/// Arithmetic on floats, scalar or lane by lane.

#include "air/op_groups.h"
#include "codegen/llvm/instructions.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using air::Inst;
using air::Op;

IrValue floatOperand(Frame& frame, const Inst& inst, size_t position) {
  requireHardFloat(frame, inst.operands[position].type());
  return scalarOf(frame, inst.operands[position]);
}

LLVMRealPredicate predicateOf(Op op) {
  switch (air::within<air::ComparisonOp>(op)) {
    case air::ComparisonOp::cmp_eq: return LLVMRealOEQ;
    case air::ComparisonOp::cmp_ne: return LLVMRealUNE;
    case air::ComparisonOp::cmp_lt: return LLVMRealOLT;
    case air::ComparisonOp::cmp_le: return LLVMRealOLE;
    case air::ComparisonOp::cmp_gt: return LLVMRealOGT;
    case air::ComparisonOp::cmp_ge: return LLVMRealOGE;
  }
  bug("not a comparison");
}

}  // namespace

void requireHardFloat(Frame& frame, Type type) {
  if (frame.unit.shapes.isSoftFloat(type)) {
    throw Failure(fmt::format("this operation on '{}' is not available on {}", type, frame.unit.target.arch));
  }
}

IrValue inFloatMode(Frame& frame, const Inst& inst, IrValue result) {
  if (LLVMIsAInstruction(result) == nullptr || LLVMCanValueUseFastMathFlags(result) == 0) return result;
  if (inst.isFastMath) {
    LLVMSetFastMathFlags(result, LLVMFastMathAll);
  } else if (inst.isApproximate && inst.operands[0].type().scalar().bits() <= 32) {
    LLVMSetFastMathFlags(result,
                         LLVMFastMathAllowContract | LLVMFastMathApproxFunc | LLVMFastMathAllowReciprocal);
  } else if (frame.unit.options.contractFloats) {
    LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
  }
  return result;
}

Lowered lowerFloatBinary(Frame& frame, const Inst& inst, LLVMOpcode opcode) {
  IrValue a = floatOperand(frame, inst, 0);
  IrValue b = floatOperand(frame, inst, 1);
  return inFloatMode(frame, inst, frame.ir.binary(opcode, a, b));
}

Lowered lowerFloatIntrinsic(Frame& frame, const Inst& inst, std::string_view name) {
  std::vector<IrValue> arguments;
  for (size_t position = 0; position < inst.operands.size(); ++position) {
    arguments.push_back(floatOperand(frame, inst, position));
  }
  IrValue intrinsic = frame.ir.declareIntrinsic(name, {LLVMTypeOf(arguments[0])});
  return inFloatMode(frame, inst, frame.ir.call(intrinsic, arguments));
}

Lowered lowerTranscendental(Frame& frame, const Inst& inst, std::string_view name) {
  if (IrValue special = frame.unit.platform.transcendental(frame, inst)) return special;
  return lowerFloatIntrinsic(frame, inst, name);
}

Lowered lowerSignChange(Frame& frame, const Inst& inst) {
  Builder& ir = frame.ir;
  IrValue value = scalarOf(frame, inst.operands[0]);
  const bool negates = inst.op == Op::negate;
  if (frame.unit.shapes.isSoftFloat(inst.type)) {
    const BigInt signBit = BigInt(1) << (inst.type.scalar().bits() - 1);
    return negates ? ir.binary(LLVMXor, value, signBit) : ir.binary(LLVMAnd, value, signBit - 1);
  }
  return inFloatMode(frame, inst,
                     negates ? LLVMBuildFNeg(ir.get(), value, "") : ir.overloaded("llvm.fabs", {value}));
}

Lowered lowerFloatCompare(Frame& frame, const Inst& inst) {
  IrValue a = floatOperand(frame, inst, 0);
  IrValue b = floatOperand(frame, inst, 1);
  return inFloatMode(frame, inst, LLVMBuildFCmp(frame.ir.get(), predicateOf(inst.op), a, b, ""));
}

}  // namespace kzig::codegen
