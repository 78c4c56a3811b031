#include "codegen/ir/call_graph.h"

#include <algorithm>
#include <unordered_set>

#include "codegen/ir/walk.h"

namespace kzig::codegen {
namespace {

/// Follows a pointer back through choices and constant tables.
class CalleeSearch {
 public:
  /// Whether the search has found all that the pointer may be.
  bool follow(IrValue value) {
    if (!seen_.insert(value).second) return true;
    if (LLVMIsAFunction(value) != nullptr) return true;
    if (LLVMIsAGlobalVariable(value) != nullptr) {
      return LLVMIsGlobalConstant(value) != 0 && LLVMIsDeclaration(value) == 0 &&
             follow(LLVMGetInitializer(value));
    }
    std::vector<IrValue> sources = operandsOf(value);
    if (LLVMIsAConstant(value) == nullptr) {
      switch (opcodeOf(value).value_or(LLVMCall)) {
        case LLVMPHI: break;
        case LLVMSelect: sources.erase(sources.begin()); break;
        case LLVMAddrSpaceCast:
        case LLVMGetElementPtr:
        case LLVMLoad: sources.resize(1); break;
        default: return false;
      }
    } else if (opcodeOf(value) == LLVMIntToPtr) {
      return false;
    }
    return std::ranges::all_of(sources, [&](IrValue source) { return follow(source); });
  }

  bool hasMet(IrValue function) const { return seen_.contains(function); }

 private:
  std::unordered_set<IrValue> seen_;
};

}  // namespace

IrValue directCallee(IrValue instruction) {
  if (LLVMIsACallInst(instruction) == nullptr) return nullptr;
  IrValue callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  const bool isDirect = callee != nullptr && LLVMIsDeclaration(callee) == 0 &&
                        LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(instruction);
  return isDirect ? callee : nullptr;
}

bool isIndirectCall(IrValue instruction) {
  if (LLVMIsACallInst(instruction) == nullptr || directCallee(instruction) != nullptr) return false;
  IrValue callee = LLVMGetCalledValue(instruction);
  if (LLVMIsAInlineAsm(callee) != nullptr) return false;
  return LLVMIsAFunction(callee) == nullptr || LLVMIsDeclaration(callee) == 0;
}

std::vector<IrValue> callsOf(IrValue callee, IrValue caller) {
  std::vector<IrValue> calls;
  for (LLVMUseRef use = LLVMGetFirstUse(callee); use != nullptr; use = LLVMGetNextUse(use)) {
    IrValue user = LLVMGetUser(use);
    if (directCallee(user) == callee && use == LLVMGetOperandUse(user, LLVMGetNumArgOperands(user)) &&
        functionOf(user) == caller) {
      calls.push_back(user);
    }
  }
  return calls;
}

bool isAddressTaken(IrValue function) {
  return std::ranges::any_of(usersOf(function), [&](IrValue user) {
    return directCallee(user) != function || std::ranges::count(operandsOf(user), function) > 1;
  });
}

IndirectCallees::IndirectCallees(LLVMModuleRef module) {
  for (IrValue function : functionsOf(module)) {
    if (isAddressTaken(function)) byType_[LLVMGlobalGetValueType(function)].push_back(function);
  }
}

std::vector<IrValue> IndirectCallees::of(IrValue call) const {
  const auto found = byType_.find(LLVMGetCalledFunctionType(call));
  if (found == byType_.end()) return {};
  CalleeSearch search;
  const bool isComplete = search.follow(LLVMGetCalledValue(call));
  std::vector<IrValue> callees = found->second;
  std::erase_if(callees, [&](IrValue function) {
    return LLVMGetFunctionCallConv(function) != LLVMGetInstructionCallConv(call) ||
           (isComplete && !search.hasMet(function));
  });
  return callees;
}

CallGraph::CallGraph(LLVMModuleRef module, Calls calls) {
  const IndirectCallees candidates(module);
  const std::vector<IrValue> functions = functionsOf(module);
  for (IrValue function : functions) {
    std::vector<IrValue>& callees = nodes_[function].callees;
    for (IrValue instruction : instructionsOf(function)) {
      if (IrValue callee = directCallee(instruction)) {
        callees.push_back(callee);
      } else if (calls == Calls::all && isIndirectCall(instruction)) {
        std::ranges::copy(candidates.of(instruction), std::back_inserter(callees));
      }
    }
  }
  for (IrValue function : functions) findComponents(function);
}

bool CallGraph::hasRecursion() const { return std::ranges::any_of(components_, &Component::isRecursive); }

/// Tarjan's algorithm. Gives the earliest position in `open_` that the function reaches.
size_t CallGraph::findComponents(IrValue function) {
  Node& node = nodes_.at(function);
  if (node.position != kNone || node.component != kNone) return node.position;
  const size_t own = node.position = open_.size();
  open_.push_back(function);
  size_t earliest = kNone;
  for (IrValue callee : node.callees) earliest = std::min(earliest, findComponents(callee));
  if (earliest < own) return earliest;

  Component component = {{open_.begin() + static_cast<ptrdiff_t>(own), open_.end()}, earliest == own};
  open_.resize(own);
  for (IrValue member : component.functions) {
    nodes_.at(member).position = kNone;
    nodes_.at(member).component = components_.size();
  }
  components_.push_back(std::move(component));
  return kNone;
}

}  // namespace kzig::codegen
