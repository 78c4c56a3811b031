#pragma once

/// The steps of `lowerCalls`. SPIR-V has neither function pointers nor recursion.

#include <llvm-c/TargetMachine.h>

#include <cstdint>
#include <span>
#include <vector>

#include "codegen/ir/call_graph.h"
#include "codegen/legalize/legal.h"

namespace kzig::codegen::legalize {

/// The most instructions that inlining may copy into a module's kernels.
inline constexpr uint64_t kMostInlinedInstructions = 4'000'000;

/// The kernels, and the functions that they reach through direct calls with no recursion on the way. Each
/// comes before all that it calls.
std::vector<IrValue> inliningOrder(LLVMModuleRef module);

/// Leaves the kernels with no direct calls of functions that have a body, but for recursive ones.
void inlineIntoKernels(LLVMModuleRef module);

/// `callees` has callers first.
void inlineInto(std::span<const IrValue> hosts, std::span<const IrValue> callees);

/// In kernels that inlining would make very large, has the calls of large functions share one copy.
void shareLargeFunctions(LLVMModuleRef module, LLVMTargetMachineRef machine, Inlining inlining);

bool hasIndirectCalls(LLVMModuleRef module);

/// Replaces the address of each function with a number, and each indirect call with a switch over the
/// functions that it may reach.
void switchIndirectCalls(LLVMModuleRef module);

}  // namespace kzig::codegen::legalize
