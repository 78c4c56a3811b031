#include "codegen/legalize/flow/nesting.h"

#include <algorithm>

namespace kzig::codegen::legalize {
namespace {

using Id = FlowGraph::Id;

/// Each safety check would nest the rest of its function one level deeper, and drivers have limits: lavapipe
/// silently ignores conditions past 80 levels. From this depth on, code starts afresh in its loop's body.
constexpr uint32_t kDeepestArm = 20;

Sequence* commonAncestor(Sequence* a, Sequence* b) {
  while (a != b) {
    Sequence*& deeper = a->depth > b->depth ? a : b;
    deeper = deeper->parent;
  }
  return a;
}

class Nester {
 public:
  explicit Nester(const FlowGraph& graph) : graph_(graph), blocks_(graph.size()), bodies_(graph.size()) {}

  std::deque<Sequence> nest() && {
    sequences_.emplace_back();
    for (Id node = 0; node < graph_.size(); ++node) {
      Sequence* sequence = node == 0 ? &sequences_.front() : sequenceFor(node);
      if (graph_.isHeader(node)) {
        bodies_[node] = inside(sequence);
        sequence->items.push_back({node, bodies_[node]});
        sequence = bodies_[node];
      }
      blocks_[node] = {sequence, sequence->items.size()};
      sequence->items.push_back({node});
    }
    return std::move(sequences_);
  }

 private:
  struct Position {
    Sequence* sequence = nullptr;
    size_t index = 0;
  };

  Sequence* inside(Sequence* parent) { return &sequences_.emplace_back(Sequence{parent, parent->depth + 1}); }

  /// The sequence directly within `loop` that holds `node`, or holds the inner loop that does.
  Sequence* sequenceWithin(Id loop, Id node) const {
    Id inner = graph_[node].loop;
    if (inner == loop) return blocks_[node].sequence;
    while (graph_[inner].outerLoop != loop) inner = graph_[inner].outerLoop;
    return bodies_[inner]->parent;
  }

  /// A branch that leaves its loop on one side needs no arms.
  bool forksWithin(Id loop, Id node) const {
    const std::vector<Id>& successors = graph_[node].successors;
    return graph_[node].loop == loop && successors.size() == 2 && graph_.holds(loop, successors[0]) &&
           graph_.holds(loop, successors[1]);
  }

  Sequence* sequenceFor(Id node) {
    const Id loop = graph_.isHeader(node) ? graph_[node].outerLoop : graph_[node].loop;
    std::vector<Id> entries = graph_[node].predecessors;
    std::erase_if(entries, [&](Id predecessor) { return predecessor >= node; });

    Sequence* common = sequenceWithin(loop, entries.front());
    for (const Id entry : entries) common = commonAncestor(common, sequenceWithin(loop, entry));
    if (entries.size() > 1 || !forksWithin(loop, entries.front())) return common;
    if (common->depth >= kDeepestArm)
      return loop == FlowGraph::kFunction ? &sequences_.front() : bodies_[loop];

    Item& fork = common->items[blocks_[entries.front()].index];
    return fork.arms[graph_[fork.node].successors[0] == node ? 0 : 1] = inside(common);
  }

  const FlowGraph& graph_;
  std::deque<Sequence> sequences_;
  std::vector<Position> blocks_;
  /// By header.
  std::vector<Sequence*> bodies_;
};

}  // namespace

std::deque<Sequence> nest(const FlowGraph& graph) { return Nester(graph).nest(); }

}  // namespace kzig::codegen::legalize
