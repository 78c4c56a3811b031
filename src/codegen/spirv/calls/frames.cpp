#include "codegen/spirv/calls/frames.h"

#include <algorithm>
#include <unordered_set>

#include "codegen/spirv/calls/calls.h"
#include "codegen/spirv/ir.h"
#include "codegen/spirv/legal.h"

namespace kzig::codegen::spirv {
namespace {

struct Use {
  IrValue user;
  unsigned operand;

  /// The instruction before which the value is needed.
  IrValue position() const {
    if (LLVMIsAPHINode(user) == nullptr) return user;
    return LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, operand));
  }
};

/// Whether a pointer is a fixed place in a variable.
bool isFixedAddress(IrValue value) {
  if (LLVMIsAAllocaInst(value) != nullptr || LLVMIsConstant(value) != 0) return true;
  const bool derives = opcodeOf(value) == LLVMAddrSpaceCast || opcodeOf(value) == LLVMGetElementPtr;
  return derives && std::ranges::all_of(operandsOf(value), isFixedAddress);
}

IrValue recompute(Builder& ir, IrValue address) {
  if (LLVMIsAAllocaInst(address) != nullptr || LLVMIsConstant(address) != 0) return address;
  IrValue copy = LLVMInstructionClone(address);
  LLVMSetOperand(copy, 0, recompute(ir, LLVMGetOperand(address, 0)));
  LLVMInsertIntoBuilder(ir.get(), copy);
  return copy;
}

/// Which values of a function are needed after which of some calls in it.
class Crossings {
 public:
  Crossings(Builder& ir, IrValue function, std::span<const IrValue> calls) : ir_(ir), function_(function) {
    for (IrValue call : calls) {
      IrValue next = LLVMGetNextInstruction(call);
      splitBefore(ir, next);
      ir.jump(LLVMGetInstructionParent(next));
    }
    for (IrValue call : calls) callBefore_[successorsOf(blockOf(call)).front()] = call;
    for (IrBlock block : blocksOf(function)) {
      for (IrBlock successor : successorsOf(block)) predecessors_[successor].push_back(block);
    }
    for (IrValue instruction : instructionsOf(function)) {
      const std::vector<IrValue> operands = operandsOf(instruction);
      for (unsigned index = 0; index < operands.size(); ++index) {
        uses_[operands[index]].push_back({instruction, index});
      }
    }
  }

  std::vector<IrValue> callsCrossedBy(IrValue value) {
    std::vector<IrValue> crossed;
    std::unordered_set<IrBlock> seen = {blockOf(value)};
    std::vector<IrBlock> pending;
    for (const Use& use : uses_[value]) pending.push_back(blockOf(use.position()));
    while (!pending.empty()) {
      IrBlock block = pending.back();
      pending.pop_back();
      if (!seen.insert(block).second) continue;
      const auto found = callBefore_.find(block);
      if (found != callBefore_.end() && found->second != value) crossed.push_back(found->second);
      pending.insert(pending.end(), predecessors_[block].begin(), predecessors_[block].end());
    }
    return crossed;
  }

  /// Has each use of `value` take what `produce()` emits just before it.
  template <typename Produce>
  void replaceUses(IrValue value, Produce produce) {
    // A phi must get the same value each time that it names a block.
    std::unordered_map<IrValue, IrValue> producedBefore;
    for (const Use& use : uses_[value]) {
      LLVMPositionBuilderBefore(ir_.get(), use.position());
      IrValue& produced = producedBefore[use.position()];
      if (produced == nullptr) produced = produce();
      LLVMSetOperand(use.user, use.operand, produced);
    }
  }

  /// Has all uses of `value` read a new `alloca`, and gives that.
  IrValue demote(IrValue value) {
    IrValue next = LLVMIsAArgument(value) != nullptr ? LLVMGetFirstInstruction(blockOf(value))
                                                     : LLVMGetNextInstruction(value);
    while (LLVMIsAPHINode(next) != nullptr) next = LLVMGetNextInstruction(next);
    IrValue home = addSlot(function_, LLVMTypeOf(value));
    LLVMPositionBuilderBefore(ir_.get(), next);
    LLVMBuildStore(ir_.get(), value, home);
    replaceUses(value, [&] { return readSlot(ir_, home); });
    return home;
  }

 private:
  IrBlock blockOf(IrValue value) const {
    return LLVMIsAArgument(value) != nullptr ? LLVMGetEntryBasicBlock(function_)
                                             : LLVMGetInstructionParent(value);
  }

  Builder& ir_;
  IrValue function_;
  /// By the block in which the function goes on after the call.
  std::unordered_map<IrBlock, IrValue> callBefore_;
  std::unordered_map<IrBlock, std::vector<IrBlock>> predecessors_;
  std::unordered_map<IrValue, std::vector<Use>> uses_;
};

}  // namespace

IrValue readVariable(Builder& ir, IrValue variable) {
  return LLVMBuildLoad2(ir.get(), LLVMGlobalGetValueType(variable), variable, "");
}

IrValue Frames::variableAt(Pool& pool, IrType type, size_t index) {
  std::vector<IrValue>& variables = pool[type];
  // In a variable that others use too, a pointer would seem to point wherever any of them does.
  if (isPointer(type)) index = variables.size();
  while (variables.size() <= index) {
    variables.push_back(
        all_.emplace_back(LLVMAddGlobalInAddressSpace(ir_.module(), type, "frame", kPrivate)));
  }
  return variables[index];
}

IrValue Frames::returnVariable(IrValue function) {
  return variableAt(saved_, ir_.intType(32), bases_[function][ir_.intType(32)]);
}

std::vector<IrValue> Frames::transferVariables(std::span<const IrValue> values) {
  Height height;
  std::vector<IrValue> variables;
  for (IrValue value : values) {
    variables.push_back(variableAt(transferred_, LLVMTypeOf(value), height[LLVMTypeOf(value)]++));
  }
  return variables;
}

void Frames::saveAroundCalls(IrValue function, std::span<const IrValue> callees) {
  std::vector<IrValue> calls = instructionsOf(function);
  std::erase_if(calls, [&](IrValue call) { return std::ranges::count(callees, directCallee(call)) == 0; });
  Height aboveReturn = bases_[function];
  ++aboveReturn[ir_.intType(32)];
  std::unordered_map<IrValue, Height> heights;
  for (IrValue call : calls) heights[call] = aboveReturn;

  Crossings crossings(ir_, function, calls);
  std::vector<IrValue> values = parametersOf(function);
  std::ranges::copy(instructionsOf(function), std::back_inserter(values));
  for (IrValue value : values) {
    if (LLVMIsAAllocaInst(value) != nullptr) continue;
    IrType type = LLVMTypeOf(value);
    if (isPointer(type) && isFixedAddress(value)) {
      crossings.replaceUses(value, [&] { return recompute(ir_, value); });
      continue;
    }
    const std::vector<IrValue> crossed = crossings.callsCrossedBy(value);
    IrValue home = crossed.empty() ? nullptr : crossings.demote(value);
    if (isPointer(type)) continue;
    for (IrValue call : crossed) {
      IrValue variable = variableAt(saved_, type, heights[call][type]++);
      LLVMPositionBuilderBefore(ir_.get(), call);
      LLVMBuildStore(ir_.get(), readSlot(ir_, home), variable);
      LLVMPositionBuilderBefore(ir_.get(), LLVMGetNextInstruction(call));
      LLVMBuildStore(ir_.get(), readVariable(ir_, variable), home);
    }
  }
  for (const auto& [call, height] : heights) {
    Height& base = bases_[directCallee(call)];
    for (const auto& [type, count] : height) base[type] = std::max(base[type], count);
  }
}

void Frames::localize() {
  for (IrValue variable : all_) {
    std::unordered_map<IrValue, IrValue> slots;
    for (IrValue access : usersOf(variable)) {
      IrValue function = functionOf(access);
      IrValue& slot = slots[function];
      if (slot == nullptr) slot = addSlot(function, LLVMGlobalGetValueType(variable));
      LLVMSetOperand(access, LLVMGetNumOperands(access) - 1, slot);
    }
    LLVMDeleteGlobal(variable);
  }
}

}  // namespace kzig::codegen::spirv
