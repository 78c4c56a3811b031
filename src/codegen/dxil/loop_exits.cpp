#include <unordered_map>
#include <unordered_set>

#include "codegen/dxil/passes.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"

namespace kzig::codegen::dxil {
namespace {

/// The blocks from which a path leads out of the kernel.
class WaysOut {
 public:
  explicit WaysOut(const std::vector<IrBlock>& blocks) {
    for (IrBlock block : blocks) {
      for (IrBlock successor : successorsOf(block)) predecessors_[successor].push_back(block);
    }
    for (IrBlock block : blocks) {
      if (successorsOf(block).empty()) add(block);
    }
  }

  bool contains(IrBlock block) const { return found_.contains(block); }

  void add(IrBlock exit) {
    std::vector<IrBlock> pending = {exit};
    while (!pending.empty()) {
      IrBlock block = pending.back();
      pending.pop_back();
      if (!found_.insert(block).second) continue;
      const std::vector<IrBlock>& earlier = predecessors_[block];
      pending.insert(pending.end(), earlier.begin(), earlier.end());
    }
  }

 private:
  std::unordered_map<IrBlock, std::vector<IrBlock>> predecessors_;
  std::unordered_set<IrBlock> found_;
};

void addExit(Builder& ir, IrBlock block) {
  IrBlock exit = LLVMAppendBasicBlockInContext(ir.context(), LLVMGetBasicBlockParent(block), "never");
  splitBefore(ir, LLVMGetBasicBlockTerminator(block));
  IrValue id = ir.intrinsic(legalize::calls::kItemId, {ir.intType(32)}, {ir.i32(0)});
  ir.branch(ir.compare(LLVMIntEQ, id, UINT32_MAX), exit, block);
  LLVMPositionBuilderAtEnd(ir.get(), exit);
  LLVMBuildRetVoid(ir.get());
}

}  // namespace

void addLoopExits(IrValue kernel) {
  std::vector<IrBlock> blocks = reversePostorder(kernel);
  WaysOut waysOut(blocks);
  Builder ir(LLVMGetGlobalParent(kernel));
  // The last block without a way out has only edges that go back, so it lies in a loop.
  for (; !blocks.empty(); blocks.pop_back()) {
    if (waysOut.contains(blocks.back())) continue;
    waysOut.add(blocks.back());
    addExit(ir, blocks.back());
  }
}

}  // namespace kzig::codegen::dxil
