#pragma once

/// Decides how the blocks of a reducible graph nest.
///
/// A block that only one branch leads to goes in an arm of that branch. Any other goes in the innermost
/// sequence that holds all its predecessors, after them. So control only ever needs to fall out of arms, to
/// skip items, and to leave loops.

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "codegen/legalize/flow/graph.h"

namespace kzig::codegen::legalize {

struct Sequence;

/// A block or a whole loop.
struct Item {
  FlowGraph::Id node;
  /// Of a loop. Its first item is the header's block.
  Sequence* body = nullptr;
  /// Of a block, for each successor. Null if the edge leads to something further out.
  std::array<Sequence*, 2> arms = {};
};

struct Sequence {
  Sequence* parent = nullptr;
  uint32_t depth = 0;
  std::vector<Item> items = {};
};

/// The first sequence is the function's.
std::deque<Sequence> nest(const FlowGraph& graph);

}  // namespace kzig::codegen::legalize
