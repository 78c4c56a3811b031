#pragma once

/// Globals whose first values point at each other. LLVM refuses them, since PTX must declare a name before
/// its use. So one global of each cycle becomes a declaration, and a definition under another name that the
/// text then loses.

#include <llvm-c/Types.h>

#include <string>

namespace kzig::codegen {

/// Returns whether the module had any, so that its text needs `rejoinDefinitions`.
bool splitCyclicGlobals(LLVMModuleRef module);

std::string rejoinDefinitions(const std::string& ptx);

}  // namespace kzig::codegen
