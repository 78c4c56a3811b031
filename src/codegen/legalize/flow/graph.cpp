#include "codegen/legalize/flow/graph.h"

#include <algorithm>
#include <unordered_map>

#include "codegen/legalize/ir.h"
#include "support/bug.h"

namespace kzig::codegen::legalize {

FlowGraph::FlowGraph(IrValue function) {
  std::unordered_map<IrBlock, Id> numbers;
  for (IrBlock block : reversePostorder(function)) {
    numbers[block] = size();
    nodes_.push_back({block});
  }
  for (Id node = 0; node < size(); ++node) {
    for (IrBlock block : successorsOf(nodes_[node].block)) {
      const Id successor = numbers[block];
      if (std::ranges::count(nodes_[node].successors, successor) != 0) continue;
      nodes_[node].successors.push_back(successor);
      nodes_[successor].predecessors.push_back(node);
    }
  }
  for (Id node = size(); node-- > 0;) findLoop(node);
}

/// Walks backwards from the edges that return to `header`. The loops inside are already known.
void FlowGraph::findLoop(Id header) {
  std::vector<Id> pending = nodes_[header].predecessors;
  std::erase_if(pending, [&](Id node) { return node < header; });
  if (!pending.empty()) nodes_[header].loop = header;
  while (!pending.empty()) {
    Id node = pending.back();
    pending.pop_back();
    invariant(node >= header, "the control flow is irreducible");
    if (nodes_[node].loop == kFunction) {
      nodes_[node].loop = header;
    } else {
      node = nodes_[node].loop;
      while (nodes_[node].outerLoop != kFunction) node = nodes_[node].outerLoop;
      if (node == header) continue;
      nodes_[node].outerLoop = header;
    }
    pending.insert(pending.end(), nodes_[node].predecessors.begin(), nodes_[node].predecessors.end());
  }
}

bool FlowGraph::holds(Id loop, Id node) const {
  if (loop == kFunction || node == kFunction) return loop == kFunction;
  Id around = nodes_[node].loop;
  while (around != loop && around != kFunction) around = nodes_[around].outerLoop;
  return around == loop;
}

}  // namespace kzig::codegen::legalize
