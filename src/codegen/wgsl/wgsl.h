#pragma once

/// The writer of WGSL. `codegen/legalize/bound.h` says what IR it takes.

#include "codegen/legalize/binary.h"
#include "codegen/legalize/legalize.h"

namespace kzig::codegen::wgsl {

/// Its requirements are the features that a host must ask its adapter for.
legalize::Binary write(LLVMModuleRef module, const legalize::Legalized& legalized);

}  // namespace kzig::codegen::wgsl
