#pragma once

#include <llvm-c/Types.h>

#include "target/target.h"

namespace kzig::codegen {

/// No chip has atomic instructions for an item's own stack, which no other item can see. Accesses there
/// become plain ones, after a test of the address where it may also point elsewhere.
void lowerStackAtomics(LLVMModuleRef module, Arch arch);

}  // namespace kzig::codegen
