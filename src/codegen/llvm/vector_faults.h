#pragma once

#include <llvm-c/Types.h>

#include "target/target.h"

namespace kzig::codegen {

/// Does lane by lane those vector operations for which LLVM 22 makes wrong code on `arch`. Call it just
/// before the code generator, since the optimiser may make such operations too.
void avoidVectorFaults(LLVMModuleRef module, Arch arch);

}  // namespace kzig::codegen
