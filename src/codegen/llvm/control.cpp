/// Blocks, loops, branches and switches.

#include <algorithm>
#include <iterator>
#include <vector>

#include "codegen/llvm/constants.h"
#include "codegen/llvm/instructions.h"

namespace kzig::codegen {
namespace {

using air::BranchHint;
using air::Inst;
using air::Op;

/// A longer range is tested with a comparison rather than spelled out as cases.
constexpr uint64_t kLongestListedRange = 32;

/// Up to this many cases, comparisons are quicker to compile than a `switch`.
constexpr size_t kMostTestedCases = 8;

uint32_t weightOf(BranchHint hint) {
  // The ratio is that of LLVM's own `llvm.expect`.
  constexpr uint32_t kRatio = 2000;
  if (hint == BranchHint::unlikely || hint == BranchHint::cold) return 1;
  return hint == BranchHint::likely ? kRatio * kRatio : kRatio;
}

/// `hints` has one for each successor of the branch, in order.
void applyHints(Frame& frame, IrValue branch, std::span<const BranchHint> hints) {
  const auto has = [&](BranchHint hint) { return std::ranges::find(hints, hint) != hints.end(); };
  if (!frame.unit.optimizes()) return;
  Builder& ir = frame.ir;
  if (has(BranchHint::unpredictable)) ir.setMetadata(branch, "unpredictable", ir.metadataOf({}));
  if (!has(BranchHint::likely) && !has(BranchHint::unlikely) && !has(BranchHint::cold)) return;

  constexpr std::string_view kTag = "branch_weights";
  std::vector<LLVMMetadataRef> items = {LLVMMDStringInContext2(ir.context(), kTag.data(), kTag.size())};
  for (const BranchHint hint : hints) items.push_back(LLVMValueAsMetadata(ir.i32(weightOf(hint))));
  ir.setMetadata(branch, "prof", LLVMMDNodeInContext2(ir.context(), items.data(), items.size()));
}

IrBlock exitOf(Frame& frame, const Inst& block) {
  JumpTarget& target = frame.targets[&block];
  if (target.block == nullptr) target.block = frame.ir.newBlock("end");
  return target.block;
}

/// One way out of a branch. A body that only jumps needs no block of its own.
class Arm {
 public:
  Arm(Frame& frame, const air::Body& body, const char* name) : frame_(frame), body_(body) {
    const Inst& first = *body.insts.front();
    if (first.op == Op::repeat) {
      entry_ = frame.targets[first.detail.target].block;
    } else if (first.op == Op::br && !first.detail.target->type.hasRuntimeBits()) {
      entry_ = exitOf(frame, *first.detail.target);
    } else {
      entry_ = frame.ir.newBlock(name);
      hasCode_ = true;
    }
  }

  IrBlock entry() const { return entry_; }

  void lower() const {
    if (!hasCode_) return;
    frame_.ir.start(entry_);
    lowerBody(frame_, body_);
  }

 private:
  Frame& frame_;
  const air::Body& body_;
  IrBlock entry_ = nullptr;
  bool hasCode_ = false;
};

Lowered merge(Frame& frame, Type type, std::span<const JumpTarget::Arrival> arrivals) {
  Lowered result;
  const std::span<const Leaf> leaves = frame.unit.shapes.of(type).leaves();
  for (size_t index = 0; index < leaves.size(); ++index) {
    if (arrivals.size() == 1) {
      result.leaves[index] = arrivals[0].value.leaves[index];
    } else if (arrivals.empty()) {
      result.leaves[index] = LLVMGetPoison(leaves[index].inRegister);
    } else {
      result.leaves[index] = frame.ir.phi(leaves[index].inRegister);
      for (const JumpTarget::Arrival& arrival : arrivals) {
        Builder::addIncoming(result.leaves[index], arrival.value.leaves[index], arrival.from);
      }
    }
  }
  return result;
}

/// Makes the switch's operand a phi, to which each `dispatch` adds.
IrValue openDispatch(Frame& frame, const Inst& inst, IrValue firstOperand) {
  Builder& ir = frame.ir;
  JumpTarget& target = frame.targets[&inst];
  IrBlock before = ir.currentBlock();
  target.block = ir.newBlock("dispatch");
  ir.jump(target.block);
  ir.start(target.block);
  target.phi = ir.phi(LLVMTypeOf(firstOperand));
  Builder::addIncoming(target.phi, firstOperand, before);
  return target.phi;
}

/// How many values a case has besides its first.
BigInt spanOf(const air::Case& item) {
  return item.first == item.last ? 0 : item.last.toInt() - item.first.toInt();
}

/// Whether the case goes in LLVM's `switch`, rather than being tested by itself.
bool isListed(const Frame& frame, const Inst& inst, const air::Case& item) {
  if (frame.unit.selectsFast() && inst.detail.cases->items.size() <= kMostTestedCases) return false;
  return spanOf(item) < BigInt(kLongestListedRange);
}

/// Branches to the arms of the listed cases, and to `otherwise` for any other value.
void emitListedCases(Frame& frame, const Inst& inst, IrValue operand, std::span<const Arm> arms,
                     IrBlock otherwise) {
  Builder& ir = frame.ir;
  const std::span<const air::Case> cases = inst.detail.cases->items;
  IrValue choice = LLVMBuildSwitch(ir.get(), operand, otherwise, cases.size());
  std::vector<BranchHint> hints = {otherwise == arms.back().entry() ? inst.bodies.back().hint
                                                                    : BranchHint::none};
  for (const air::Case& item : cases) {
    if (!isListed(frame, inst, item)) continue;
    IrValue first = scalarConstant(frame.unit, item.first);
    const uint64_t span = spanOf(item).lowWord();
    for (uint64_t step = 0; step <= span; ++step) {
      LLVMAddCase(choice, ir.binary(LLVMAdd, first, step), arms[item.body].entry());
      hints.push_back(inst.bodies[item.body].hint);
    }
  }
  applyHints(frame, choice, hints);
}

/// Tests these cases one by one, and ends with the last arm.
void emitTestedCases(Frame& frame, std::span<const air::Case> cases, IrValue operand,
                     std::span<const Arm> arms) {
  Builder& ir = frame.ir;
  if (cases.empty()) return ir.jump(arms.back().entry());
  for (const air::Case& item : cases) {
    IrValue first = scalarConstant(frame.unit, item.first);
    IrValue matches = item.first == item.last
                          ? ir.compare(LLVMIntEQ, operand, first)
                          : ir.compare(LLVMIntULE, ir.binary(LLVMSub, operand, first), spanOf(item));
    const bool isLast = &item == &cases.back();
    IrBlock next = isLast ? arms.back().entry() : ir.newBlock("test");
    ir.branch(matches, arms[item.body].entry(), next);
    if (!isLast) ir.start(next);
  }
}

}  // namespace

Lowered lowerBlock(Frame& frame, const Inst& inst) {
  const bool isInMemory = frame.unit.shapes.of(inst.type).isInMemory();
  const Place storage = isInMemory ? storageFor(frame, inst) : Place();
  lowerBody(frame, inst.bodies[0]);
  if (inst.isNoreturn()) return {};

  const JumpTarget target = std::move(frame.targets[&inst]);
  frame.targets.erase(&inst);
  if (frame.ir.isTerminated()) {
    frame.ir.start(target.block != nullptr ? target.block : frame.ir.newBlock("end"));
  }
  return isInMemory ? storage : merge(frame, inst.type, target.arrivals);
}

Lowered lowerBr(Frame& frame, const Inst& inst) {
  const Inst& block = *inst.detail.target;
  const Shape& shape = frame.unit.shapes.of(block.type);
  if (shape.isInMemory()) writeOperand(frame, storageFor(frame, block), inst.operands[0], inst.isSafe);

  JumpTarget& target = frame.targets[&block];
  if (!shape.leaves().empty())
    target.arrivals.push_back({frame.ir.currentBlock(), valueOf(frame, inst.operands[0])});
  const bool fallsOut = target.block == nullptr && block.bodies[0].insts.back() == &inst;
  if (!fallsOut) frame.ir.jump(exitOf(frame, block));
  return {};
}

Lowered lowerLoop(Frame& frame, const Inst& inst) {
  IrBlock head = frame.ir.newBlock("loop");
  frame.targets[&inst].block = head;
  frame.ir.jump(head);
  frame.ir.start(head);
  lowerBody(frame, inst.bodies[0]);
  return {};
}

Lowered lowerJumpBack(Frame& frame, const Inst& inst) {
  const JumpTarget& target = frame.targets[inst.detail.target];
  if (inst.op == Op::dispatch) {
    Builder::addIncoming(target.phi, scalarOf(frame, inst.operands[0]), frame.ir.currentBlock());
  }
  frame.ir.jump(target.block);
  return {};
}

Lowered lowerCondBr(Frame& frame, const Inst& inst) {
  const Arm ifTrue(frame, inst.bodies[0], "then");
  const Arm ifFalse(frame, inst.bodies[1], "else");
  IrValue branch = frame.ir.branch(scalarOf(frame, inst.operands[0]), ifTrue.entry(), ifFalse.entry());
  applyHints(frame, branch, std::array{inst.bodies[0].hint, inst.bodies[1].hint});
  ifTrue.lower();
  ifFalse.lower();
  return {};
}

void leaveIf(Frame& frame, IrValue condition, bool leavesOn, const air::Body& body) {
  Builder& ir = frame.ir;
  const Arm exit(frame, body, "leave");
  IrBlock next = ir.newBlock("ok");
  IrValue branch =
      leavesOn ? ir.branch(condition, exit.entry(), next) : ir.branch(condition, next, exit.entry());
  applyHints(frame, branch,
             leavesOn ? std::array{body.hint, BranchHint::none} : std::array{BranchHint::none, body.hint});
  exit.lower();
  ir.start(next);
}

Lowered lowerGuard(Frame& frame, const Inst& inst) {
  leaveIf(frame, scalarOf(frame, inst.operands[0]), false, inst.bodies[0]);
  return {};
}

Lowered lowerSwitch(Frame& frame, const Inst& inst) {
  Builder& ir = frame.ir;
  const std::span<const air::Case> cases = inst.detail.cases->items;
  IrValue operand = scalarOf(frame, inst.operands[0]);
  if (inst.detail.cases->isDispatched) operand = openDispatch(frame, inst, operand);

  std::vector<Arm> arms;
  for (const air::Body& body : inst.bodies) arms.emplace_back(frame, body, "case");
  std::vector<air::Case> tested;
  std::ranges::copy_if(cases, std::back_inserter(tested),
                       [&](const air::Case& item) { return !isListed(frame, inst, item); });

  if (tested.size() == cases.size()) {
    emitTestedCases(frame, tested, operand, arms);
  } else if (tested.empty()) {
    emitListedCases(frame, inst, operand, arms, arms.back().entry());
  } else {
    IrBlock rest = ir.newBlock("test");
    emitListedCases(frame, inst, operand, arms, rest);
    ir.start(rest);
    emitTestedCases(frame, tested, operand, arms);
  }
  for (const Arm& arm : arms) arm.lower();
  return {};
}

}  // namespace kzig::codegen
