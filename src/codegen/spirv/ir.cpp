#include "codegen/spirv/ir.h"

#include <algorithm>
#include <string>

#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::spirv {

std::vector<IrValue> kernelsOf(LLVMModuleRef module) {
  std::vector<IrValue> kernels = functionsOf(module);
  std::erase_if(kernels,
                [](IrValue function) { return LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv; });
  return kernels;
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

std::vector<uint32_t> metadataNumbers(IrValue symbol, std::string_view kind) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(symbol));
  const unsigned wanted = LLVMGetMDKindIDInContext(context, kind.data(), kind.size());
  size_t count = 0;
  LLVMValueMetadataEntry* entries = LLVMGlobalCopyAllMetadata(symbol, &count);
  std::vector<uint32_t> numbers;
  for (unsigned index = 0; index < count; ++index) {
    if (LLVMValueMetadataEntriesGetKind(entries, index) != wanted) continue;
    IrValue node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, index));
    for (IrValue number : operandsOf(node)) numbers.push_back(LLVMConstIntGetZExtValue(number));
  }
  LLVMDisposeValueMetadataEntries(entries);
  return numbers;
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

IrValue callPure(Builder& ir, std::string_view name, IrType result,
                 std::initializer_list<IrValue> arguments) {
  const std::string symbol =
      isPointer(result) ? fmt::format("{}.p{}", name, LLVMGetPointerAddressSpace(result))
                        : fmt::format("{}.{}{}", name, isInteger(result) ? 'i' : 'f', bitsOf(result));
  IrValue call = callByName(ir, symbol, result, arguments);
  for (const std::string_view attribute : {"memory", "nounwind", "willreturn"}) {
    ir.addFunctionAttribute(LLVMGetCalledValue(call), attribute);
  }
  return call;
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
  for (IrValue first = LLVMGetFirstInstruction(tail); first != instruction;
       first = LLVMGetFirstInstruction(tail)) {
    LLVMInstructionRemoveFromParent(first);
    LLVMInsertIntoBuilder(ir.get(), first);
  }
  return head;
}

}  // namespace kzig::codegen::spirv
