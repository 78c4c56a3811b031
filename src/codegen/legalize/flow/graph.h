#pragma once

#include <cstdint>
#include <vector>

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

/// A reducible control-flow graph and its loops. Nodes are numbered in reverse postorder, so an edge leads to
/// a higher number unless it leads back to the header of a loop. A loop goes by its header's number.
class FlowGraph {
 public:
  using Id = uint32_t;
  /// Stands for the function where a loop is expected, and for its end where a node is.
  static constexpr Id kFunction = UINT32_MAX;

  struct Node {
    IrBlock block;
    /// Neither list has a node twice.
    std::vector<Id> successors = {};
    std::vector<Id> predecessors = {};
    /// The innermost loop that holds the node; a header is in its own.
    Id loop = kFunction;
    /// Of a header: the loop around its own.
    Id outerLoop = kFunction;
  };

  explicit FlowGraph(IrValue function);

  Id size() const { return nodes_.size(); }
  const Node& operator[](Id node) const { return nodes_[node]; }
  bool isHeader(Id node) const { return nodes_[node].loop == node; }
  /// At any depth.
  bool holds(Id loop, Id node) const;

 private:
  void findLoop(Id header);

  std::vector<Node> nodes_;
};

}  // namespace kzig::codegen::legalize
