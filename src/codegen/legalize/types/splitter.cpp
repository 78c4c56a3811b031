#include "codegen/legalize/types/splitter.h"

#include "codegen/legalize/ir.h"

namespace kzig::codegen::legalize {

void Splitter::run() {
  std::vector<IrValue> replaced;
  for (IrBlock block : reversePostorder(function_)) {
    for (IrValue instruction : instructionsOf(block)) {
      if (!concerns(instruction)) continue;
      LLVMPositionBuilderBefore(ir.get(), instruction);
      Parts parts = rebuildAny(instruction);
      if (splits(LLVMTypeOf(instruction))) {
        parts_[instruction] = std::move(parts);
      } else if (!parts.empty()) {
        LLVMReplaceAllUsesWith(instruction, parts.front());
      }
      replaced.push_back(instruction);
    }
  }
  for (IrValue instruction : replaced) {
    if (opcodeOf(instruction) == LLVMPHI) finishPhi(instruction);
  }
  for (IrValue instruction : replaced) {
    if (LLVMGetFirstUse(instruction) != nullptr) {
      LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
    }
    LLVMInstructionEraseFromParent(instruction);
  }
}

Splitter::Parts Splitter::partsOf(IrValue value) {
  if (!splits(LLVMTypeOf(value))) return {value};
  if (LLVMIsAConstantExpr(value) != nullptr) return rebuild(value);
  return LLVMIsConstant(value) != 0 ? splitConstant(value) : parts_.at(value);
}

Splitter::Parts Splitter::selectParts(IrValue condition, const Parts& ifTrue, Parts ifFalse) {
  for (size_t index = 0; index < ifTrue.size(); ++index) {
    if (ifTrue[index] != ifFalse[index]) ifFalse[index] = ir.select(condition, ifTrue[index], ifFalse[index]);
  }
  return ifFalse;
}

bool Splitter::concerns(IrValue instruction) const {
  if (splits(LLVMTypeOf(instruction))) return true;
  for (int index = 0; index < LLVMGetNumOperands(instruction); ++index) {
    if (splits(LLVMTypeOf(LLVMGetOperand(instruction, index)))) return true;
  }
  return false;
}

Splitter::Parts Splitter::rebuildAny(IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  Parts parts;
  if (opcode == LLVMPHI) {
    for (IrType type : partTypes(LLVMTypeOf(instruction))) parts.push_back(ir.phi(type));
  } else if (opcode == LLVMFreeze) {
    for (IrValue part : operandParts(instruction, 0)) parts.push_back(LLVMBuildFreeze(ir.get(), part, ""));
  } else if (opcode == LLVMSelect && !isVector(LLVMTypeOf(LLVMGetOperand(instruction, 0)))) {
    const Parts ifTrue = operandParts(instruction, 1);
    parts = selectParts(LLVMGetOperand(instruction, 0), ifTrue, operandParts(instruction, 2));
  } else {
    parts = rebuild(instruction);
  }
  return parts;
}

void Splitter::finishPhi(IrValue phi) {
  const Parts& phis = parts_.at(phi);
  for (unsigned edge = 0; edge < LLVMCountIncoming(phi); ++edge) {
    IrBlock from = LLVMGetIncomingBlock(phi, edge);
    LLVMPositionBuilderBefore(ir.get(), LLVMGetBasicBlockTerminator(from));
    const Parts incoming = partsOf(LLVMGetIncomingValue(phi, edge));
    for (size_t index = 0; index < phis.size(); ++index) {
      Builder::addIncoming(phis[index], incoming[index], from);
    }
  }
}

}  // namespace kzig::codegen::legalize
