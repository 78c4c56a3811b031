#pragma once

#include <string>
#include <vector>

#include "codegen/llvm/errors.h"
#include "codegen/llvm/platform.h"
#include "support/stage_clock.h"
#include "target/stack.h"

namespace kzig::codegen {

/// Optimises and compiles the kernels of a large module on all cores, and leaves the module as it was. Gives
/// one text of PTX, or amdgcn objects that are still to be combined, or nothing if the module is best
/// compiled whole. The result does not depend on the number of cores.
/// Adds the kernels to `stacks`.
std::vector<std::string> compileInParts(LLVMModuleRef module, const Platform& platform,
                                        const Options& options, Blame& blame, StageClock* clock,
                                        StackNeeds& stacks);

/// For SPIR-V, whose kernels share one layout of memory and so are written together. Optimises the kernels of
/// a large module on all cores, and gives them in a new module of the same context; null if the module is
/// best optimised whole. The result does not depend on the number of cores.
LLVMModuleRef optimizeInParts(LLVMModuleRef module, const Platform& platform, const Options& options,
                              const Blame& blame, StageClock* clock);

}  // namespace kzig::codegen
