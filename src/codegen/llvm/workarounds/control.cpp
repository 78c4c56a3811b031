#include <algorithm>

#include "codegen/llvm/workarounds/rewrites.h"

namespace kzig::codegen::workarounds {
namespace {

IrValue callAssembly(Builder& ir, IrType result, std::string_view text, std::string_view constraints,
                     std::span<IrValue> operands) {
  std::vector<IrType> types(operands.size());
  std::ranges::transform(operands, types.begin(), LLVMTypeOf);
  IrType type = LLVMFunctionType(result, types.data(), types.size(), 0);
  IrValue assembly = LLVMGetInlineAsm(type, text.data(), text.size(), constraints.data(), constraints.size(),
                                      text.empty() ? 0 : 1, 0, LLVMInlineAsmDialectATT, 0);
  return LLVMBuildCall2(ir.get(), type, assembly, operands.data(), operands.size(), "");
}

/// All that LLVM's table of costs may put at zero.
bool mayBeFree(IrValue instruction) {
  return LLVMIsAPHINode(instruction) == nullptr && LLVMIsABinaryOperator(instruction) == nullptr;
}

/// The stack address as a value in a register; null if it is not a fixed place in a variable.
IrValue inRegister(Builder& ir, IrValue address) {
  if (LLVMIsAAllocaInst(address) != nullptr)
    return callAssembly(ir, LLVMTypeOf(address), "", "=s,0", {&address, 1});
  if (LLVMIsAGetElementPtrInst(address) == nullptr && LLVMIsACastInst(address) == nullptr) return nullptr;
  IrValue base = inRegister(ir, LLVMGetOperand(address, 0));
  if (base == nullptr) return nullptr;
  IrValue derived = emitCopy(ir, address);
  LLVMSetOperand(derived, 0, base);
  return derived;
}

}  // namespace

void haltByAssembly(Builder& ir, IrValue instruction) {
  if (!isCallOf(instruction, "llvm.amdgcn.endpgm")) return;
  // Its side effect keeps it after all stores. LLVM would look for a clobber of `memory` among all registers.
  callAssembly(ir, ir.voidType(), "s_endpgm", "", {});
  LLVMInstructionEraseFromParent(instruction);
}

/// LLVM hoists only from the block that the phi names, so that becomes an empty one.
void splitEdgeAfterFreeValue(Builder& ir, IrValue instruction) {
  if (LLVMIsABranchInst(instruction) == nullptr || LLVMIsConditional(instruction) != 0) return;
  IrBlock block = LLVMGetInstructionParent(instruction);
  if (usersOf(LLVMBasicBlockAsValue(block)).size() < 2) return;
  const auto feedsPhi = [](IrValue value) {
    return mayBeFree(value) && std::ranges::any_of(usersOf(value), LLVMIsAPHINode);
  };
  if (std::ranges::none_of(instructionsOf(block), feedsPhi)) return;
  splitBefore(ir, instruction);
  ir.jump(block);
}

/// A kernel's stack addresses are constants.
void hideSelectedStackAddress(Builder& ir, IrValue instruction) {
  if (LLVMIsASelectInst(instruction) == nullptr || isKernel(functionOf(instruction))) return;
  for (const unsigned side : {1, 2}) {
    if (IrValue address = inRegister(ir, LLVMGetOperand(instruction, side)))
      LLVMSetOperand(instruction, side, address);
  }
}

}  // namespace kzig::codegen::workarounds
