#include "codegen/ir/edit.h"

#include <llvm-c/DebugInfo.h>

#include <string>
#include <unordered_map>

#include "codegen/ir/live_values.h"
#include "support/bug.h"

namespace kzig::codegen {

uint64_t constantOperand(IrValue user, unsigned index) {
  IrValue operand = LLVMGetOperand(user, index);
  invariant(LLVMIsAConstantInt(operand) != nullptr, "the operand is not a constant");
  return LLVMConstIntGetZExtValue(operand);
}

bool isCallOf(IrValue value, std::string_view name) {
  if (LLVMIsACallInst(value) == nullptr) return false;
  const std::string_view callee = nameOf(LLVMGetCalledValue(value));
  return callee.starts_with(name) && (callee.size() == name.size() || callee[name.size()] == '.');
}

IrValue callByName(Builder& ir, std::string_view name, IrType result,
                   std::initializer_list<IrValue> arguments) {
  IrValue function = LLVMGetNamedFunctionWithLength(ir.module(), name.data(), name.size());
  if (function == nullptr) {
    std::vector<IrType> parameters;
    for (IrValue argument : arguments) parameters.push_back(LLVMTypeOf(argument));
    IrType type = LLVMFunctionType(result, parameters.data(), parameters.size(), 0);
    function = LLVMAddFunction(ir.module(), std::string(name).c_str(), type);
  }
  return ir.call(function, arguments);
}

IrValue addBytes(Builder& ir, IrValue pointer, IrValue bytes) {
  return LLVMBuildGEP2(ir.get(), ir.intType(8), pointer, &bytes, 1, "");
}

IrValue addSlot(IrValue function, IrType type) {
  Builder ir(LLVMGetGlobalParent(function));
  IrBlock entry = LLVMGetEntryBasicBlock(function);
  LLVMPositionBuilder(ir.get(), entry, LLVMGetFirstInstruction(entry));
  return LLVMBuildAlloca(ir.get(), type, "");
}

IrValue readSlot(Builder& ir, IrValue slot) {
  return LLVMBuildLoad2(ir.get(), LLVMGetAllocatedType(slot), slot, "");
}

void redirect(IrValue terminator, IrBlock from, IrBlock to) {
  for (unsigned index = 0; index < LLVMGetNumSuccessors(terminator); ++index) {
    if (LLVMGetSuccessor(terminator, index) == from) LLVMSetSuccessor(terminator, index, to);
  }
}

IrBlock splitBefore(Builder& ir, IrValue instruction) {
  IrBlock tail = LLVMGetInstructionParent(instruction);
  IrBlock head = LLVMInsertBasicBlockInContext(ir.context(), tail, "");
  for (IrValue jump : usersOf(LLVMBasicBlockAsValue(tail))) redirect(jump, tail, head);
  LLVMPositionBuilderAtEnd(ir.get(), head);
  // What the builder inserts takes on its source line, if it has one.
  LLVMSetCurrentDebugLocation2(ir.get(), nullptr);
  for (IrValue first = LLVMGetFirstInstruction(tail); first != instruction;
       first = LLVMGetFirstInstruction(tail)) {
    LLVMInstructionRemoveFromParent(first);
    LLVMInsertIntoBuilder(ir.get(), first);
  }
  LLVMSetCurrentDebugLocation2(ir.get(), LLVMInstructionGetDebugLoc(instruction));
  return head;
}

unsigned bitsOf(IrType type) {
  switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type);
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return 64;
    case LLVMX86_FP80TypeKind: return 80;
    case LLVMFP128TypeKind: return 128;
    default: bug("not a scalar type");
  }
}

unsigned totalBits(IrType type) {
  return bitsOf(laneType(type)) * (isVector(type) ? LLVMGetVectorSize(type) : 1);
}

IrValue reloadAsInteger(Builder& ir, IrValue load, unsigned bits) {
  return ir.load(ir.intType(bits),
                 {LLVMGetOperand(load, 0), LLVMGetAlignment(load), LLVMGetVolatile(load) != 0});
}

bool isKernel(IrValue function) {
  const unsigned convention = LLVMGetFunctionCallConv(function);
  return convention == LLVMPTXKernelCallConv || convention == LLVMAMDGPUKERNELCallConv ||
         convention == LLVMSPIRKERNELCallConv;
}

bool hasAttribute(IrValue function, std::string_view name) {
  const unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind) != nullptr;
}

uint32_t alignmentOfArgument(IrValue call, unsigned index) {
  constexpr std::string_view kName = "align";
  const unsigned kind = LLVMGetEnumAttributeKindForName(kName.data(), kName.size());
  LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, index + 1, kind);
  return alignment != nullptr ? LLVMGetEnumAttributeValue(alignment) : 1;
}

IrValue underlyingObject(IrValue pointer) {
  while (opcodeOf(pointer) == LLVMGetElementPtr || opcodeOf(pointer) == LLVMAddrSpaceCast) {
    pointer = LLVMGetOperand(pointer, 0);
  }
  return pointer;
}

unsigned addressOperandOf(IrValue access) { return LLVMIsAStoreInst(access) != nullptr ? 1 : 0; }

void replaceWithBranch(Builder& ir, IrValue instruction, IrValue condition,
                       const std::function<IrValue()>& emitIfTrue,
                       const std::function<IrValue()>& emitIfFalse) {
  IrBlock join = LLVMGetInstructionParent(instruction);
  splitBefore(ir, instruction);
  IrBlock ifTrue = LLVMInsertBasicBlockInContext(ir.context(), join, "");
  IrBlock ifFalse = LLVMInsertBasicBlockInContext(ir.context(), join, "");
  ir.branch(condition, ifTrue, ifFalse);

  LLVMPositionBuilderBefore(ir.get(), instruction);
  IrValue result = LLVMTypeOf(instruction) == ir.voidType() ? nullptr : ir.phi(LLVMTypeOf(instruction));
  const auto emitSide = [&](IrBlock side, const std::function<IrValue()>& emit) {
    LLVMPositionBuilderAtEnd(ir.get(), side);
    IrValue value = emit();
    if (result != nullptr) Builder::addIncoming(result, value, ir.currentBlock());
    ir.jump(join);
  };
  emitSide(ifTrue, emitIfTrue);
  emitSide(ifFalse, emitIfFalse);
  if (result != nullptr) LLVMReplaceAllUsesWith(instruction, result);
  LLVMInstructionEraseFromParent(instruction);
}

void replaceOperand(IrValue user, IrValue from, IrValue to) {
  for (int index = 0; index < LLVMGetNumOperands(user); ++index) {
    if (LLVMGetOperand(user, index) == from) LLVMSetOperand(user, index, to);
  }
}

void replaceEachUse(Builder& ir, IrValue value, const std::function<IrValue()>& produce) {
  // A phi must get the same value each time that it names a block.
  std::unordered_map<IrValue, IrValue> producedBefore;
  for (IrValue user : usersOf(value)) {
    for (int operand = 0; operand < LLVMGetNumOperands(user); ++operand) {
      if (LLVMGetOperand(user, operand) != value) continue;
      IrValue position = positionOfUse(user, operand);
      LLVMPositionBuilderBefore(ir.get(), position);
      IrValue& produced = producedBefore[position];
      if (produced == nullptr) produced = produce();
      LLVMSetOperand(user, operand, produced);
    }
  }
}

IrValue emitCopy(Builder& ir, IrValue instruction) {
  IrValue copy = LLVMInstructionClone(instruction);
  LLVMInsertIntoBuilder(ir.get(), copy);
  return copy;
}

}  // namespace kzig::codegen
