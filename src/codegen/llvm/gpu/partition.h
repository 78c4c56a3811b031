#pragma once

#include <llvm-c/Types.h>

#include <unordered_set>
#include <vector>

namespace kzig::codegen {

/// The symbols that one part of a module defines.
using Partition = std::unordered_set<LLVMValueRef>;

/// Divides the kernels of a large module into groups that can be compiled apart. How it does so depends on
/// the module alone. Gives nothing if the module is small or cannot be divided.
///
/// A part has a copy of each function, constant and shared variable that its kernels reach. What must
/// exist only once is in the first part, as are the kernels that need to see its definition.
std::vector<Partition> partitionKernels(LLVMModuleRef module);

}  // namespace kzig::codegen
