#pragma once

/// The steps of `lowerCalls`. SPIR-V has neither function pointers nor recursion.

#include <cstdint>
#include <vector>

#include "codegen/llvm/builder.h"

namespace kzig::codegen::spirv {

/// The most instructions that inlining may copy into a module's kernels.
inline constexpr uint64_t kMostInlinedInstructions = 4'000'000;

/// The function with a body that `instruction` calls directly, or null.
IrValue directCallee(IrValue instruction);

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

bool hasIndirectCalls(LLVMModuleRef module);

/// Replaces the address of each function with a number, and each indirect call with a switch over the
/// functions of its type whose address was taken.
void switchIndirectCalls(LLVMModuleRef module);

}  // namespace kzig::codegen::spirv
