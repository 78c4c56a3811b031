#include <algorithm>
#include <unordered_set>

#include "codegen/spirv/calls/calls.h"
#include "codegen/spirv/ir.h"

namespace kzig::codegen::spirv {
namespace {

struct Search {
  CallGraph& graph;
  std::unordered_set<IrValue> finished = {};
  std::vector<IrValue> path = {};

  void visit(IrValue function) {
    if (!graph.cycle.empty() || finished.contains(function)) return;
    if (const auto again = std::ranges::find(path, function); again != path.end()) {
      graph.cycle.assign(again, path.end());
      return;
    }
    path.push_back(function);
    for (IrValue instruction : instructionsOf(function)) {
      if (IrValue callee = directCallee(instruction)) visit(callee);
    }
    path.pop_back();
    finished.insert(function);
    graph.callersFirst.push_back(function);
  }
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
  IrValue callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  return callee == nullptr || LLVMIsDeclaration(callee) == 0;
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

CallGraph::CallGraph(LLVMModuleRef module) {
  Search search = {*this};
  for (IrValue kernel : kernelsOf(module)) search.visit(kernel);
  std::ranges::reverse(callersFirst);
}

}  // namespace kzig::codegen::spirv
