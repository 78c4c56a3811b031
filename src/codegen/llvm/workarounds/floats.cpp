#include "codegen/llvm/workarounds/rewrites.h"

namespace kzig::codegen::workarounds {
namespace {

/// Whether LLVM may come to see it as "less or greater", or as the opposite.
bool mayTestForDifference(IrValue condition) {
  if (LLVMIsABinaryOperator(condition) != nullptr || LLVMIsASelectInst(condition) != nullptr) return true;
  if (LLVMIsAFCmpInst(condition) == nullptr) return false;
  return LLVMGetFCmpPredicate(condition) == LLVMRealONE || LLVMGetFCmpPredicate(condition) == LLVMRealUEQ;
}

}  // namespace

void widenFloatToBit(Builder& ir, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  IrType type = LLVMTypeOf(instruction);
  if ((opcode != LLVMFPToUI && opcode != LLVMFPToSI) || laneBits(type) != 1) return;
  IrValue wide = ir.cast(opcode, LLVMGetOperand(instruction, 0), withLanes(type, ir.intType(32)));
  replaceAndErase(instruction, ir.compare(LLVMIntNE, wide, 0));
}

void hideSelectedConstant(Builder& ir, IrValue instruction) {
  if (LLVMIsASelectInst(instruction) == nullptr || LLVMCanValueUseFastMathFlags(instruction) == 0 ||
      !mayTestForDifference(LLVMGetOperand(instruction, 0))) {
    return;
  }
  for (const unsigned side : {1, 2}) {
    IrValue value = LLVMGetOperand(instruction, side);
    if (LLVMIsConstant(value) != 0 && LLVMIsNull(value) == 0) hideOperand(ir, instruction, side);
  }
}

}  // namespace kzig::codegen::workarounds
