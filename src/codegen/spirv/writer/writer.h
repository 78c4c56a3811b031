#pragma once

#include "codegen/spirv/passes.h"

namespace kzig::codegen::spirv {

/// Writes the kernels of a module that has been through all passes. `merges` is empty for OpenCL.
Binary writeModule(LLVMModuleRef module, Environment environment, Halves halves, const Merges& merges,
                   Globals globals);

}  // namespace kzig::codegen::spirv
