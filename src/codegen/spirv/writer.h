#pragma once

#include "codegen/legalize/binary.h"
#include "codegen/legalize/legalize.h"

namespace kzig::codegen::spirv {

enum class Environment : uint8_t { vulkan, opencl };

/// Writes the kernels of a module that has been legalised for `format`.
legalize::Binary writeModule(LLVMModuleRef module, Environment environment, const legalize::Format& format,
                             legalize::Legalized legalized);

}  // namespace kzig::codegen::spirv
