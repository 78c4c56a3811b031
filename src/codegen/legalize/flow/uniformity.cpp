#include "codegen/legalize/flow/uniformity.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "codegen/legalize/flow/convergence.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"

namespace kzig::codegen::legalize {
namespace {

/// The blocks from which a function can return, and their immediate post-dominators. Null is the exit.
class PostDominators {
 public:
  explicit PostDominators(IrValue function) {
    for (IrBlock block : blocksOf(function)) {
      for (IrBlock successor : successorsOrExit(block)) predecessors_[successor].push_back(block);
    }
    number(nullptr);
    parents_[nullptr] = nullptr;
    for (bool hasChanged = true; hasChanged;) {
      hasChanged = false;
      for (size_t index = postorder_.size() - 1; index-- > 0;) hasChanged |= update(postorder_[index]);
    }
  }

  bool canReturn(IrBlock block) const { return numbers_.contains(block); }
  IrBlock parentOf(IrBlock block) const { return parents_.at(block); }

 private:
  static std::vector<IrBlock> successorsOrExit(IrBlock block) {
    const bool returns = LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)) != nullptr;
    return returns ? std::vector<IrBlock>{nullptr} : successorsOf(block);
  }

  void number(IrBlock block) {
    if (!numbers_.emplace(block, 0).second) return;
    for (IrBlock predecessor : predecessors_[block]) number(predecessor);
    numbers_[block] = postorder_.size();
    postorder_.push_back(block);
  }

  IrBlock commonAncestor(IrBlock a, IrBlock b) const {
    while (a != b) {
      IrBlock& lower = numbers_.at(a) < numbers_.at(b) ? a : b;
      lower = parents_.at(lower);
    }
    return a;
  }

  /// Gives whether the block's parent has changed.
  bool update(IrBlock block) {
    std::vector<IrBlock> known = successorsOrExit(block);
    std::erase_if(known, [&](IrBlock successor) { return !parents_.contains(successor); });
    IrBlock parent = known.front();
    for (IrBlock successor : known) parent = commonAncestor(parent, successor);
    const auto [entry, isNew] = parents_.emplace(block, parent);
    return std::exchange(entry->second, parent) != parent || isNew;
  }

  std::unordered_map<IrBlock, std::vector<IrBlock>> predecessors_;
  std::vector<IrBlock> postorder_;
  std::unordered_map<IrBlock, size_t> numbers_;
  std::unordered_map<IrBlock, IrBlock> parents_;
};

/// An `alloca` counts, so that whatever is loaded from an item's own memory does.
bool differsBetweenItems(IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMAlloca || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg ||
         isWaveOperation(instruction) || isCallOf(instruction, calls::kItemId) ||
         isCallOf(instruction, calls::kLaneId) || isCallOf(instruction, calls::kWaveId);
}

class Divergence {
 public:
  explicit Divergence(IrValue kernel) : tree_(kernel) {
    for (IrValue instruction : instructionsOf(kernel)) {
      if (differsBetweenItems(instruction)) mark(instruction);
    }
    while (!pending_.empty()) {
      IrValue value = pending_.back();
      pending_.pop_back();
      for (IrValue user : usersOf(value)) mark(user);
      if (LLVMIsATerminatorInst(value) != nullptr) partAt(LLVMGetInstructionParent(value));
    }
  }

  /// Whether only some items may run the instruction.
  bool covers(IrValue instruction) const { return blocks_.contains(LLVMGetInstructionParent(instruction)); }

 private:
  void mark(IrValue value) {
    if (values_.insert(value).second) pending_.push_back(value);
  }

  /// Marks what lies between a divergent branch and the block in which its paths meet again.
  void partAt(IrBlock branch) {
    std::vector<IrBlock> frontier = successorsOf(branch);
    std::erase_if(frontier, [&](IrBlock block) { return !tree_.canReturn(block); });
    if (frontier.size() < 2) return;
    IrBlock join = tree_.parentOf(branch);
    while (!frontier.empty()) {
      IrBlock block = frontier.back();
      frontier.pop_back();
      if (block == join || !tree_.canReturn(block) || !blocks_.insert(block).second) continue;
      for (IrValue instruction : instructionsOf(block)) mark(instruction);
      for (IrBlock successor : successorsOf(block)) frontier.push_back(successor);
    }
    if (join == nullptr) return;
    for (IrValue instruction : instructionsOf(join)) {
      if (LLVMIsAPHINode(instruction) != nullptr) mark(instruction);
    }
  }

  PostDominators tree_;
  std::unordered_set<IrValue> values_;
  std::unordered_set<IrBlock> blocks_;
  std::vector<IrValue> pending_;
};

}  // namespace

bool hasDivergentWaveOperation(IrValue kernel) {
  std::vector<IrValue> operations = instructionsOf(kernel);
  std::erase_if(operations, [](IrValue instruction) { return !isWaveOperation(instruction); });
  if (operations.empty()) return false;
  const Divergence divergence(kernel);
  return std::ranges::any_of(operations, [&](IrValue operation) { return divergence.covers(operation); });
}

size_t countConditionalMeetings(IrValue kernel) {
  std::unordered_set<IrBlock> blocks;
  for (IrValue instruction : instructionsOf(kernel)) {
    if (isMeeting(instruction)) blocks.insert(LLVMGetInstructionParent(instruction));
  }
  if (blocks.empty()) return 0;
  const PostDominators tree(kernel);
  IrBlock certain = LLVMGetEntryBasicBlock(kernel);
  for (; certain != nullptr && tree.canReturn(certain); certain = tree.parentOf(certain))
    blocks.erase(certain);
  return blocks.size();
}

}  // namespace kzig::codegen::legalize
