#include "codegen/llvm/gpu/stack.h"

#include <llvm-c/Target.h>

#include <algorithm>

#include "codegen/ir/edit.h"
#include "codegen/ir/live_values.h"
#include "support/rounding.h"

namespace kzig::codegen {
namespace {

constexpr uint64_t kRegisterBytes = 4;
/// The return address and the frame pointer.
constexpr uint64_t kLinkBytes = 16;

LLVMTargetDataRef layoutOf(IrValue function) {
  return LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
}

uint64_t registerBytesOf(IrValue function, IrValue value) {
  return roundUp(LLVMStoreSizeOfType(layoutOf(function), LLVMTypeOf(value)), kRegisterBytes);
}

/// A variable whose size is not fixed, or a call of an `extern` function. Those are all `convergent`, which
/// tells them from the simulator's own calls.
bool hasUnknownNeed(IrValue instruction) {
  if (LLVMIsAAllocaInst(instruction) != nullptr) return LLVMIsConstant(LLVMGetOperand(instruction, 0)) == 0;
  if (LLVMIsACallInst(instruction) == nullptr) return false;
  IrValue callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  return callee != nullptr && LLVMIsDeclaration(callee) != 0 && hasAttribute(callee, "convergent") &&
         !nameOf(callee).starts_with("llvm.") && !nameOf(callee).starts_with("kzig.");
}

uint64_t variableBytesOf(IrValue function) {
  uint64_t bytes = 0;
  for (IrValue variable : instructionsOf(function)) {
    if (LLVMIsAAllocaInst(variable) == nullptr) continue;
    bytes = roundUp(bytes, LLVMGetAlignment(variable)) +
            LLVMABISizeOfType(layoutOf(function), LLVMGetAllocatedType(variable));
  }
  return bytes;
}

/// The registers that the function needs after a call, for the call that has most.
uint64_t savedBytesOf(IrValue function) {
  std::vector<IrValue> calls = instructionsOf(function);
  std::erase_if(calls, [](IrValue call) { return directCallee(call) == nullptr && !isIndirectCall(call); });
  std::unordered_map<IrValue, uint64_t> saved;
  uint64_t most = 0;
  for (const LiveValue& live : valuesLiveAcross(function, calls)) {
    for (IrValue call : live.calls)
      most = std::max(most, saved[call] += registerBytesOf(function, live.value));
  }
  return most;
}

/// In `debug`, amdgcn's code generator gives a slot to each value that leaves its block.
uint64_t spilledBytesOf(IrValue function) {
  // The masks of lanes, and the registers that the calling convention passes on.
  constexpr uint64_t kOwnSpills = 48;
  uint64_t bytes = kOwnSpills;
  for (IrValue parameter : parametersOf(function)) bytes += registerBytesOf(function, parameter);
  for (IrValue value : instructionsOf(function)) {
    const bool leaves = std::ranges::any_of(usersOf(value), [&](IrValue user) {
      return LLVMIsAPHINode(user) != nullptr ||
             LLVMGetInstructionParent(user) != LLVMGetInstructionParent(value);
    });
    if (leaves && LLVMIsAAllocaInst(value) == nullptr) bytes += registerBytesOf(function, value);
  }
  return bytes;
}

}  // namespace

StackModel::StackModel(LLVMModuleRef module) : graph_(module, CallGraph::Calls::all) {
  for (IrValue function : functionsOf(module)) {
    if (isKernel(function)) kernels_.emplace(function, nameOf(function));
    if (std::ranges::any_of(instructionsOf(function), hasUnknownNeed)) open_.insert(function);
  }
}

void StackModel::estimateFrames(const Target& target, OptimizeMode mode) {
  const bool spillsAll = target.arch == Arch::amdgcn && mode == OptimizeMode::debug;
  for (const CallGraph::Component& component : graph_.calleesFirst()) {
    for (IrValue function : component.functions) {
      if (component.isRecursive) {
        const uint64_t registers = savedBytesOf(function) + (spillsAll ? spilledBytesOf(function) : 0);
        frames_[function] = roundUp(variableBytesOf(function) + registers + kLinkBytes, 8);
      } else if (target.arch != Arch::spirv64) {
        frames_[function] = variableBytesOf(function);
      }
    }
  }
}

uint64_t StackModel::frameOf(IrValue function) const {
  const auto found = frames_.find(function);
  return found == frames_.end() ? 0 : found->second;
}

StackNeeds StackModel::needs() const {
  std::unordered_map<IrValue, StackNeed> known;
  for (const CallGraph::Component& component : graph_.calleesFirst()) {
    StackNeed need = {.isBounded = !component.isRecursive};
    for (IrValue function : component.functions) {
      StackNeed below = {.isBounded = !open_.contains(function)};
      for (IrValue callee : graph_.calleesOf(function)) {
        const StackNeed& ofCallee = known[callee];
        below = {std::max(below.bytes, ofCallee.bytes), below.isBounded && ofCallee.isBounded};
      }
      need = {std::max(need.bytes, frameOf(function) + below.bytes), need.isBounded && below.isBounded};
    }
    for (IrValue function : component.functions) known[function] = need;
  }
  StackNeeds needs;
  for (const auto& [kernel, name] : kernels_) needs[name] = known[kernel];
  return needs;
}

}  // namespace kzig::codegen
