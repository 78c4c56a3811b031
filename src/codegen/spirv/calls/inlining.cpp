/// Inlines callers before their callees, so that all calls of a function are in the kernel when its turn
/// comes.

#include <algorithm>
#include <string>

#include "codegen/llvm/cxx_api.h"
#include "codegen/llvm/gpu/panics.h"
#include "codegen/spirv/calls/calls.h"
#include "codegen/spirv/ir.h"
#include "codegen/spirv/spirv.h"
#include "support/format.h"

namespace kzig::codegen::spirv {
namespace {

std::vector<IrValue> callsOf(IrValue callee, IrValue kernel) {
  std::vector<IrValue> calls;
  for (LLVMUseRef use = LLVMGetFirstUse(callee); use != nullptr; use = LLVMGetNextUse(use)) {
    IrValue user = LLVMGetUser(use);
    if (directCallee(user) == callee && use == LLVMGetOperandUse(user, LLVMGetNumArgOperands(user)) &&
        LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)) == kernel) {
      calls.push_back(user);
    }
  }
  return calls;
}

/// A pointer that is chosen at run time would keep what it points to out of registers.
bool canShare(IrValue call) {
  const auto isPlain = [](IrValue operand) {
    return !isPointer(LLVMTypeOf(operand)) || LLVMIsConstant(operand) != 0;
  };
  return opcodeOf(LLVMGetNextInstruction(call)) == LLVMUnreachable &&
         std::ranges::all_of(operandsOf(call), isPlain);
}

/// The platform has refused recursion by direct calls, so this one goes through a pointer.
[[noreturn]] void refuseCycle(const std::vector<IrValue>& cycle) {
  std::string chain;
  for (IrValue function : cycle) chain += fmt::format("'{}' -> ", nameOf(function));
  chain += fmt::format("'{}'", nameOf(cycle.front()));
  std::ranges::replace(chain, '$', '.');
  throw Unsupported(
      nameOf(cycle.front()),
      fmt::format("SPIR-V has no recursion, and a call through a pointer may lead to it: {}", chain));
}

}  // namespace

void inlineIntoKernels(LLVMModuleRef module) {
  const CallGraph graph(module);
  if (!graph.cycle.empty()) refuseCycle(graph.cycle);

  const std::vector<IrValue> kernels = kernelsOf(module);
  uint64_t copied = 0;
  for (IrValue callee : graph.callersFirst) {
    const size_t size = instructionsOf(callee).size();
    for (IrValue kernel : kernels) {
      // Otherwise every safety check would get its own copy of the panic handler.
      std::vector<IrValue> shared = callsOf(callee, kernel);
      std::erase_if(shared, [](IrValue call) { return !canShare(call); });
      if (shared.size() > 1) mergeFinalCalls(kernel, callee, shared);

      const std::vector<IrValue> calls = callsOf(callee, kernel);
      copied += size * calls.size();
      if (copied > kMostInlinedInstructions) {
        throw Unsupported(
            nameOf(kernel),
            fmt::format("SPIR-V needs every call inlined, which takes more than {} instructions",
                        kMostInlinedInstructions));
      }
      for (IrValue call : calls) inlineCall(call);
    }
  }
}

}  // namespace kzig::codegen::spirv
