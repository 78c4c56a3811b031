#pragma once

/// Which functions of a module call which.

#include <span>
#include <unordered_map>
#include <vector>

#include "codegen/ir/builder.h"

namespace kzig::codegen {

/// The function with a body that `instruction` calls directly, or null.
IrValue directCallee(IrValue instruction);

bool isIndirectCall(IrValue instruction);
/// The direct ones in `caller`.
std::vector<IrValue> callsOf(IrValue callee, IrValue caller);

/// Whether anything but a direct call refers to the function.
bool isAddressTaken(IrValue function);

/// Finds the functions with a body that a call through a pointer may reach: those of its type whose address
/// is taken, or fewer if the pointer is chosen among known functions or comes from a constant table.
class IndirectCallees {
 public:
  explicit IndirectCallees(LLVMModuleRef module);

  std::vector<IrValue> of(IrValue call) const;

 private:
  std::unordered_map<IrType, std::vector<IrValue>> byType_;
};

/// The functions with a body, and their calls of each other. It stays as it is while the module changes.
class CallGraph {
 public:
  enum class Calls : uint8_t { direct, all };
  CallGraph(LLVMModuleRef module, Calls calls);

  /// A function, or several that can all reach each other.
  struct Component {
    std::vector<IrValue> functions;
    bool isRecursive = false;
  };
  /// Each comes after all that it calls.
  std::span<const Component> calleesFirst() const { return components_; }

  std::span<const IrValue> calleesOf(IrValue function) const { return nodes_.at(function).callees; }
  bool isRecursive(IrValue function) const { return components_[nodes_.at(function).component].isRecursive; }
  bool hasRecursion() const;

 private:
  static constexpr size_t kNone = SIZE_MAX;

  struct Node {
    std::vector<IrValue> callees;
    /// While the search has not left its component: its position in `open_`.
    size_t position = kNone;
    size_t component = kNone;
  };

  size_t findComponents(IrValue function);

  std::unordered_map<IrValue, Node> nodes_;
  std::vector<IrValue> open_;
  std::vector<Component> components_;
};

}  // namespace kzig::codegen
