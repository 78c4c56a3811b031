#pragma once

/// How much stack the kernels of a module take.

#include <string>
#include <unordered_set>

#include "codegen/ir/call_graph.h"
#include "target/stack.h"

namespace kzig::codegen {

/// The calls of a module as they are when this is made, and the size of each function's frame.
class StackModel {
 public:
  /// All frames start out empty.
  explicit StackModel(LLVMModuleRef module);

  void setFrame(IrValue function, uint64_t bytes) { frames_[function] = bytes; }
  /// Works the frames out from the IR, for when no code generator does. On SPIR-V, only recursive functions
  /// have one.
  void estimateFrames(const Target& target, OptimizeMode mode);

  uint64_t frameOf(IrValue function) const;
  bool hasRecursion() const { return graph_.hasRecursion(); }
  StackNeeds needs() const;

 private:
  CallGraph graph_;
  std::unordered_map<IrValue, std::string> kernels_;
  /// The functions whose use of the stack cannot be known.
  std::unordered_set<IrValue> open_;
  std::unordered_map<IrValue, uint64_t> frames_;
};

}  // namespace kzig::codegen
