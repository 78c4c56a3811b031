/// LLVM takes `noalias` to mean that nothing else changes the memory while the function runs. But the other
/// items run the same function, and what they write through the same parameter shows after a barrier.

#include <algorithm>
#include <unordered_set>

#include "codegen/ir/call_graph.h"
#include "codegen/ir/cxx_api.h"
#include "codegen/ir/edit.h"
#include "codegen/llvm/gpu/platform.h"

namespace kzig::codegen {
namespace {

/// Whether other items' writes may show after it. Calls of functions with a body are followed elsewhere.
bool synchronizes(IrValue instruction) {
  if (LLVMIsAAtomicCmpXchgInst(instruction) != nullptr) {
    return std::max(LLVMGetCmpXchgSuccessOrdering(instruction), LLVMGetCmpXchgFailureOrdering(instruction)) >
           LLVMAtomicOrderingMonotonic;
  }
  if (LLVMIsAtomic(instruction) != 0) return LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic;
  if (LLVMIsACallInst(instruction) == nullptr || directCallee(instruction) != nullptr) return false;
  IrValue callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  if (callee == nullptr) return true;
  const unsigned intrinsic = LLVMGetIntrinsicID(callee);
  return (intrinsic == 0 || isTargetIntrinsic(intrinsic)) && !hasAttribute(callee, "nosync");
}

std::unordered_set<IrValue> synchronizingFunctions(LLVMModuleRef module) {
  const CallGraph graph(module, CallGraph::Calls::direct);
  std::unordered_set<IrValue> found;
  const auto passesItOn = [&](IrValue callee) {
    return found.contains(callee) && !hasAttribute(callee, "noreturn");
  };
  for (const CallGraph::Component& component : graph.calleesFirst()) {
    const bool does = std::ranges::any_of(component.functions, [&](IrValue function) {
      return std::ranges::any_of(graph.calleesOf(function), passesItOn) ||
             std::ranges::any_of(instructionsOf(function), synchronizes);
    });
    if (does) found.insert(component.functions.begin(), component.functions.end());
  }
  return found;
}

/// All items have the same parameter of a kernel, so if it is `const`, none of them writes that memory.
bool isNeverWritten(IrValue function, Type parameter) {
  const Type pointer = parameter.isOptional() ? parameter.child() : parameter;
  return isKernel(function) && pointer.pointer().isConst;
}

}  // namespace

void dropNoaliasAcrossBarriers(Unit& unit) {
  std::optional<std::unordered_set<IrValue>> synchronizing;
  const unsigned noalias = LLVMGetEnumAttributeKind(unit.ir.attribute("noalias"));
  for (const auto& [function, symbol] : unit.symbols.functions()) {
    const Signature& signature = function->type.signature();
    if (std::ranges::none_of(signature.parameters, &Parameter::isNoalias)) continue;
    if (!synchronizing) synchronizing = synchronizingFunctions(unit.ir.module());
    if (!synchronizing->contains(symbol)) continue;

    const FunctionAbi abi = abiOf(unit, signature);
    unsigned index = abi.result.isAddress() ? 2 : 1;
    for (const Passing& passing : abi.parameters) {
      if (passing.isNoalias && !passing.pieces.empty() && !isNeverWritten(symbol, passing.type)) {
        LLVMRemoveEnumAttributeAtIndex(symbol, index, noalias);
      }
      index += passing.pieces.size();
    }
  }
}

}  // namespace kzig::codegen
