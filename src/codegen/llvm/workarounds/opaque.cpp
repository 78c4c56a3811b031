#include "codegen/llvm/workarounds/rewrites.h"

namespace kzig::codegen::workarounds {

IrValue opaque(Builder& ir, IrValue value) {
  return ir.mapLanes(value, [&](IrValue lane) {
    IrType type = LLVMTypeOf(lane);
    if (!isInteger(type)) return ir.overloaded("llvm.arithmetic.fence", {lane});
    if (laneBits(type) > 64) {
      IrValue low = opaque(ir, ir.resize(lane, ir.intType(64)));
      IrValue high = opaque(ir, ir.resize(ir.binary(LLVMLShr, lane, 64), ir.intType(laneBits(type) - 64)));
      IrValue raised = ir.binary(LLVMShl, ir.resize(high, type), 64);
      return ir.binary(LLVMOr, raised, ir.resize(low, type));
    }
    const bool isLong = laneBits(type) > 32;
    IrType real = isLong ? LLVMDoubleTypeInContext(ir.context()) : LLVMFloatTypeInContext(ir.context());
    IrType word = ir.intType(isLong ? 64 : 32);
    IrValue hidden = opaque(ir, ir.cast(LLVMBitCast, ir.resize(lane, word), real));
    return ir.resize(ir.cast(LLVMBitCast, hidden, word), type);
  });
}

void hideOperand(Builder& ir, IrValue instruction, unsigned operand) {
  LLVMSetOperand(instruction, operand, opaque(ir, LLVMGetOperand(instruction, operand)));
}

void hideResult(Builder& ir, IrValue instruction) {
  const std::vector<IrValue> users = usersOf(instruction);
  LLVMPositionBuilderBefore(ir.get(), LLVMGetNextInstruction(instruction));
  IrValue hidden = opaque(ir, instruction);
  for (IrValue user : users) replaceOperand(user, instruction, hidden);
}

}  // namespace kzig::codegen::workarounds
