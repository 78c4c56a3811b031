#pragma once

/// The steps of `lowerCalls`. SPIR-V has neither function pointers nor recursion.

#include <llvm-c/TargetMachine.h>

#include <cstdint>
#include <span>
#include <vector>

#include "codegen/llvm/builder.h"

namespace kzig::codegen::spirv {

/// The most instructions that inlining may copy into a module's kernels.
inline constexpr uint64_t kMostInlinedInstructions = 4'000'000;

/// The function with a body that `instruction` calls directly, or null.
IrValue directCallee(IrValue instruction);

bool isIndirectCall(IrValue instruction);
/// The direct ones in `caller`.
std::vector<IrValue> callsOf(IrValue callee, IrValue caller);

/// What the kernels reach through direct calls.
struct CallGraph {
  explicit CallGraph(LLVMModuleRef module);

  /// Each function comes before all that it calls. Incomplete if there is a cycle.
  std::vector<IrValue> callersFirst;
  /// Functions that each call the next, and the last the first. Empty without recursion.
  std::vector<IrValue> cycle;
};

/// Leaves the kernels with no direct calls of functions that have a body.
void inlineIntoKernels(LLVMModuleRef module);

/// `callees` has callers first.
void inlineInto(std::span<const IrValue> hosts, std::span<const IrValue> callees);

/// In kernels that inlining would make very large, has the calls of large functions share one copy.
void shareLargeFunctions(LLVMModuleRef module, LLVMTargetMachineRef machine);

bool hasIndirectCalls(LLVMModuleRef module);

/// Replaces the address of each function with a number, and each indirect call with a switch over the
/// functions that it may reach.
void switchIndirectCalls(LLVMModuleRef module);

}  // namespace kzig::codegen::spirv
