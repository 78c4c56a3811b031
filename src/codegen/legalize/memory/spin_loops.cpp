#include "codegen/legalize/memory/spin_loops.h"

#include <algorithm>
#include <unordered_set>

#include "codegen/legalize/flow/convergence.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"
#include "codegen/legalize/memory/access.h"

namespace kzig::codegen::legalize {
namespace {

const std::vector<const Region*>& regionsOf(IrValue access, const MemoryPlan& plan) {
  return plan.targets.at(pointerOperandOf(access)).regions;
}

/// Whether a driver must keep the instruction even if nothing uses its result.
bool hasEffect(IrValue instruction, const MemoryPlan& plan) {
  const std::optional<Access> access = accessOf(instruction);
  if (!access) return LLVMIsAFenceInst(instruction) != nullptr || isGroupBarrier(instruction);
  if (access->kind == Access::Kind::load && access->order <= LLVMAtomicOrderingMonotonic) return false;
  return std::ranges::all_of(regionsOf(instruction, plan), &Region::isContended);
}

bool mayPoll(IrValue instruction, const MemoryPlan& plan) {
  const std::optional<Access> access = accessOf(instruction);
  return access && access->kind == Access::Kind::load && (access->isAtomic() || access->isVolatile) &&
         std::ranges::any_of(regionsOf(instruction, plan), &Region::isContended);
}

bool liesOnCycle(IrBlock start, std::unordered_set<IrBlock> unvisited) {
  std::vector<IrBlock> pending = successorsOf(start);
  while (!pending.empty()) {
    IrBlock block = pending.back();
    pending.pop_back();
    if (block == start) return true;
    if (unvisited.erase(block) == 0) continue;
    for (IrBlock successor : successorsOf(block)) pending.push_back(successor);
  }
  return false;
}

}  // namespace

void keepSpinLoops(IrValue kernel, const MemoryPlan& plan) {
  std::unordered_set<IrBlock> idle;
  for (IrBlock block : blocksOf(kernel)) {
    const auto isKept = [&](IrValue instruction) { return hasEffect(instruction, plan); };
    if (std::ranges::none_of(instructionsOf(block), isKept)) idle.insert(block);
  }
  Builder ir(LLVMGetGlobalParent(kernel));
  for (IrValue load : instructionsOf(kernel)) {
    IrBlock block = LLVMGetInstructionParent(load);
    if (!idle.contains(block) || !mayPoll(load, plan) || !liesOnCycle(block, idle)) continue;
    const bool isShared = std::ranges::all_of(regionsOf(load, plan),
                                              [](const Region* region) { return region->space == kShared; });
    LLVMPositionBuilderBefore(ir.get(), LLVMGetNextInstruction(load));
    LLVMBuildFenceSyncScope(ir.get(), LLVMAtomicOrderingAcquire,
                            isShared ? groupScope(ir.context()) : deviceScope(ir.context()), "");
    idle.erase(block);
  }
}

}  // namespace kzig::codegen::legalize
