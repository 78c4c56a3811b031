/// PoCL 7.1 runs the code between two barriers as a loop over the group's items. These passes keep it from
/// two mistakes in doing so. `flow/traps.cpp` has the shape of control flow that it needs.

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "codegen/legalize/flow/convergence.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

/// PoCL gives all items one copy of an array that no barrier cuts through, and then runs them side by side,
/// unless the loop holds a volatile access.
void pinPrivateArrays(IrValue kernel) {
  // A driver keeps any other array in registers.
  const auto hasUnknownIndex = [](IrValue user) {
    return isCallOf(user, calls::kElement) && LLVMIsAConstant(LLVMGetOperand(user, 1)) == nullptr;
  };
  Builder ir(LLVMGetGlobalParent(kernel));
  const std::string element = fmt::format("{}.p{}", calls::kElement, kPrivate);
  for (IrValue array : instructionsOf(LLVMGetEntryBasicBlock(kernel))) {
    if (LLVMIsAAllocaInst(array) == nullptr || std::ranges::none_of(usersOf(array), hasUnknownIndex))
      continue;
    LLVMPositionBuilderBefore(ir.get(), LLVMGetNextInstruction(array));
    IrType cell = LLVMGetElementType(LLVMGetAllocatedType(array));
    IrValue first = callByName(ir, element, LLVMTypeOf(array), {array, ir.i32(0)});
    ir.store(LLVMConstNull(cell), {.pointer = first, .alignment = bytesOf(cell), .isVolatile = true});
  }
}

/// Finds the values that are live across a barrier or a wave operation.
class MeetingLiveness {
 public:
  explicit MeetingLiveness(IrValue kernel) {
    for (IrBlock block : blocksOf(kernel)) {
      uint32_t count = 0;
      for (IrValue instruction : instructionsOf(block)) {
        if (isMeeting(instruction)) ++count;
        passed_[instruction] = count;
      }
      for (IrBlock successor : successorsOf(block)) predecessors_[successor].push_back(block);
    }
  }

  bool crosses(IrValue value) {
    IrBlock home = LLVMGetInstructionParent(value);
    std::vector<IrValue> pending = pointsOfUse(value);
    std::unordered_set<IrBlock> visited;
    while (!pending.empty()) {
      IrValue point = pending.back();
      pending.pop_back();
      IrBlock block = LLVMGetInstructionParent(point);
      if (passed_.at(point) > (block == home ? passed_.at(value) : 0)) return true;
      if (block == home || !visited.insert(block).second) continue;
      for (IrBlock earlier : predecessors_[block]) pending.push_back(LLVMGetBasicBlockTerminator(earlier));
    }
    return false;
  }

 private:
  /// A phi uses a value at the end of the block that brings it.
  static std::vector<IrValue> pointsOfUse(IrValue value) {
    std::vector<IrValue> points;
    for (IrValue user : usersOf(value)) {
      if (LLVMIsAPHINode(user) == nullptr) {
        points.push_back(user);
        continue;
      }
      for (unsigned index = 0; index < LLVMCountIncoming(user); ++index) {
        if (LLVMGetIncomingValue(user, index) == value)
          points.push_back(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, index)));
      }
    }
    return points;
  }

  /// The meetings of its block up to each instruction, itself included.
  std::unordered_map<IrValue, uint32_t> passed_;
  std::unordered_map<IrBlock, std::vector<IrBlock>> predecessors_;
};

/// Rather than keep a value across a barrier, PoCL may compute it again, and so repeat a load whose memory
/// has changed, unless that is volatile.
void pinLoads(IrValue kernel) {
  std::vector<IrValue> pending = instructionsOf(kernel);
  if (std::ranges::none_of(pending, isMeeting)) return;
  MeetingLiveness liveness(kernel);
  std::erase_if(pending, [&](IrValue value) { return !liveness.crosses(value); });
  std::unordered_set<IrValue> visited;
  while (!pending.empty()) {
    IrValue value = pending.back();
    pending.pop_back();
    if (LLVMIsAInstruction(value) == nullptr || !visited.insert(value).second) continue;
    if (LLVMIsALoadInst(value) != nullptr) {
      if (addressSpaceOf(LLVMGetOperand(value, 0)) != kConstant) LLVMSetVolatile(value, 1);
      continue;
    }
    for (IrValue operand : operandsOf(value)) pending.push_back(operand);
  }
}

}  // namespace

void guardAgainstPocl(IrValue kernel) {
  pinPrivateArrays(kernel);
  pinLoads(kernel);
}

}  // namespace kzig::codegen::legalize
