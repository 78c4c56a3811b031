/// Inlines callers before their callees, so that all calls of a function are in the kernel when its turn
/// comes.

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "codegen/ir/cxx_api.h"
#include "codegen/ir/panics.h"
#include "codegen/legalize/calls/calls.h"
#include "codegen/legalize/ir.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

/// A pointer that is chosen at run time would keep what it points to out of registers.
bool canShare(IrValue call) {
  const auto isPlain = [](IrValue operand) {
    return !isPointer(LLVMTypeOf(operand)) || LLVMIsConstant(operand) != 0;
  };
  return opcodeOf(LLVMGetNextInstruction(call)) == LLVMUnreachable &&
         std::ranges::all_of(operandsOf(call), isPlain);
}

}  // namespace

std::vector<IrValue> inliningOrder(LLVMModuleRef module) {
  const CallGraph graph(module, CallGraph::Calls::direct);
  std::unordered_set<IrValue> reached;
  std::vector<IrValue> order;
  for (const CallGraph::Component& component : std::views::reverse(graph.calleesFirst())) {
    IrValue function = component.functions.front();
    if (component.isRecursive || !(isKernel(function) || reached.contains(function))) continue;
    order.push_back(function);
    for (IrValue callee : graph.calleesOf(function)) reached.insert(callee);
  }
  return order;
}

void inlineInto(std::span<const IrValue> hosts, std::span<const IrValue> callees) {
  uint64_t copied = 0;
  for (IrValue callee : callees) {
    const size_t size = instructionsOf(callee).size();
    for (IrValue host : hosts) {
      const WorkOn work(host);
      // Otherwise every safety check would get its own copy of the panic handler.
      std::vector<IrValue> shared = callsOf(callee, host);
      std::erase_if(shared, [](IrValue call) { return !canShare(call); });
      if (shared.size() > 1) mergeFinalCalls(host, callee, shared);

      const std::vector<IrValue> calls = callsOf(callee, host);
      copied += size * calls.size();
      if (copied > kMostInlinedInstructions) {
        throw Failure::about(
            nameOf(host),
            fmt::format("this target needs every call inlined, which takes more than {} instructions",
                        kMostInlinedInstructions));
      }
      for (IrValue call : calls) inlineCall(call);
    }
  }
}

void inlineIntoKernels(LLVMModuleRef module) { inlineInto(kernelsOf(module), inliningOrder(module)); }

}  // namespace kzig::codegen::legalize
