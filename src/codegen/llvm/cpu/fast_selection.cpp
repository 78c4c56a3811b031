#include "codegen/llvm/cpu/fast_selection.h"

#include <algorithm>
#include <array>
#include <vector>

#include "codegen/ir/edit.h"
#include "codegen/llvm/cpu/odd_integers.h"
#include "codegen/llvm/cpu/plain_forms.h"

namespace kzig::codegen {
namespace {

/// These serve features that kzig never asks for, and yet take time in every function. Those for debug values
/// have nothing to follow, since each variable is in a slot of the frame.
constexpr auto kIdlePasses = std::to_array<std::string_view>({
    "Analyze Machine Code For Garbage Collection",
    "Assignment Tracking Analysis",
    "Contiguously Lay Out Funclets",
    "Exception handling preparation",
    "Expand indirectbr instructions",
    "Fast Tile Register Configure",
    "Fast Tile Register Preconfigure",
    "Fixup Statepoint Caller Saved",
    "Implement the 'patchable-function' attribute",
    "Insert KCFI indirect call checks",
    "Insert XRay ops",
    "Insert fentry calls",
    "Instrument function entry/exit with calls to e.g. mcount() (post inlining)",
    "Insert stack protectors",
    "Live DEBUG_VALUE analysis",
    "Local Stack Slot Allocation",
    "Lower AMX intrinsics",
    "Lower AMX type for load/store",
    "Lower Garbage Collection Instructions",
    "Machine Sanitizer Binary Metadata",
    "Prepare callbr",
    "Pseudo Probe Inserter",
    "Remove Loads Into Fake Uses",
    "Remove Redundant DEBUG_VALUE analysis",
    "Safe Stack instrumentation pass",
    "Shadow Stack GC Lowering",
    "Stack Frame Layout Analysis",
    "StackMap Liveness Analysis",
    "Unpack machine instruction bundles",
    "X86 Indirect Branch Tracking",
    "X86 Lower Tile Copy",
    "X86 Return Thunks",
    "X86 insert wait instruction",
    "X86 speculative load hardening",
});

/// What a bool is the negation of; null if it is none.
IrValue negatedBy(IrValue value) {
  if (LLVMIsAInstruction(value) == nullptr || LLVMGetInstructionOpcode(value) != LLVMXor) return nullptr;
  IrValue mask = LLVMGetOperand(value, 1);
  return LLVMIsAConstantInt(mask) != nullptr && LLVMIsNull(mask) == 0 ? LLVMGetOperand(value, 0) : nullptr;
}

/// The selector can then make one jump of a comparison and its branch.
void branchWithoutNegation(IrValue branch) {
  while (IrValue opposite = negatedBy(LLVMGetCondition(branch))) {
    IrValue negation = LLVMGetCondition(branch);
    IrBlock ifTrue = LLVMGetSuccessor(branch, 0);
    LLVMSetCondition(branch, opposite);
    LLVMSetSuccessor(branch, 0, LLVMGetSuccessor(branch, 1));
    LLVMSetSuccessor(branch, 1, ifTrue);
    if (LLVMGetFirstUse(negation) == nullptr) LLVMInstructionEraseFromParent(negation);
  }
}

bool isConstantOffset(IrValue value) {
  return LLVMIsAGetElementPtrInst(value) != nullptr && LLVMGetNumOperands(value) == 2 &&
         LLVMIsAConstantInt(LLVMGetOperand(value, 1)) != nullptr;
}

/// Whether the instruction gives the same wherever it is repeated, for no more than a reload would cost.
bool isRepeatable(IrValue inst, unsigned resultSlot) {
  if (LLVMIsALoadInst(inst) == nullptr) return isConstantOffset(inst);
  IrValue slot = LLVMGetOperand(inst, 0);
  while (isConstantOffset(slot)) slot = LLVMGetOperand(slot, 0);
  return LLVMIsAAllocaInst(slot) != nullptr && LLVMGetMetadata(slot, resultSlot) != nullptr;
}

/// A value that another block uses is spilled and reloaded, and no address there can absorb it.
void repeatAtDistantUses(Builder& ir, IrValue inst) {
  for (IrValue user : usersOf(inst)) {
    if (LLVMGetInstructionParent(user) == LLVMGetInstructionParent(inst) || LLVMIsAPHINode(user) != nullptr)
      continue;
    LLVMPositionBuilderBefore(ir.get(), user);
    replaceOperand(user, inst, emitCopy(ir, inst));
  }
}

/// Whether it is a `ret` that may become a jump.
bool canShareEpilogue(IrValue terminator) {
  if (LLVMIsAReturnInst(terminator) == nullptr) return false;
  IrValue call = LLVMGetPreviousInstruction(terminator);
  return call == nullptr || LLVMIsACallInst(call) == nullptr ||
         LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail;
}

/// Each `ret` has an epilogue of its own, with its rows of the unwind table, and each `try` has a `ret`.
void mergeReturns(Builder& ir, IrValue function, std::span<const IrValue> returns) {
  constexpr size_t kFewestWorthMerging = 3;
  IrType type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  const bool isVoid = type == ir.voidType();
  if (returns.size() < kFewestWorthMerging || !(isVoid || isInteger(type) || isPointer(type))) return;

  IrBlock exit = LLVMAppendBasicBlockInContext(ir.context(), function, "");
  LLVMPositionBuilderAtEnd(ir.get(), exit);
  LLVMSetCurrentDebugLocation2(ir.get(), nullptr);
  IrValue result = isVoid ? nullptr : ir.phi(type);
  isVoid ? LLVMBuildRetVoid(ir.get()) : LLVMBuildRet(ir.get(), result);
  for (IrValue ret : returns) {
    if (!isVoid) Builder::addIncoming(result, LLVMGetOperand(ret, 0), LLVMGetInstructionParent(ret));
    LLVMPositionBuilderBefore(ir.get(), ret);
    ir.jump(exit);
    LLVMInstructionEraseFromParent(ret);
  }
}

}  // namespace

void simplifyForFastSelection(LLVMModuleRef module) {
  widenOddIntegers(module);
  Builder ir(module);
  const unsigned resultSlot = ir.metadataKind(kResultSlot);
  for (IrValue function : functionsOf(module)) {
    // Backwards, so that a copy's own operands are copied to it in their turn.
    const std::vector<IrValue> insts = instructionsOf(function);
    for (auto inst = insts.rbegin(); inst != insts.rend(); ++inst) {
      if (isRepeatable(*inst, resultSlot)) {
        repeatAtDistantUses(ir, *inst);
      } else {
        spellPlainly(ir, *inst);
      }
    }
    std::vector<IrValue> returns;
    for (IrBlock block : blocksOf(function)) {
      IrValue last = LLVMGetBasicBlockTerminator(block);
      if (LLVMIsABranchInst(last) != nullptr && LLVMIsConditional(last) != 0) branchWithoutNegation(last);
      if (canShareEpilogue(last)) returns.push_back(last);
    }
    mergeReturns(ir, function, returns);
  }
}

bool isIdleInDebug(std::string_view pass) {
  return std::ranges::find(kIdlePasses, pass) != kIdlePasses.end();
}

}  // namespace kzig::codegen
