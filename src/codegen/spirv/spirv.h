#pragma once

/// From optimised LLVM IR to a SPIR-V module. `codegen/legalize/legal.h` says what that IR may hold.

#include <llvm-c/TargetMachine.h>

#include <string>
#include <string_view>

#include "codegen/legalize/binary.h"
#include "codegen/legalize/legalize.h"

namespace kzig::codegen::spirv {

/// Legalises the module, which leaves it fit for nothing else, and writes the result.
legalize::Binary compile(LLVMModuleRef module, const Target& target, const legalize::Settings& settings);

/// In the syntax of `spirv-as`.
std::string disassemble(std::string_view code);

/// The names of the capabilities that a module declares, such as `Int64`.
std::vector<std::string> capabilitiesOf(std::string_view code);

}  // namespace kzig::codegen::spirv
