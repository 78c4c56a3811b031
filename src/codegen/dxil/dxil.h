#pragma once

/// The writer of DXIL. `codegen/legalize/bound.h` says what IR it takes.

#include <string>
#include <string_view>

#include "codegen/legalize/binary.h"
#include "codegen/legalize/legalize.h"

namespace kzig::codegen::dxil {

/// A signed container for the module's one kernel. Its first capability is the shader model.
legalize::Binary write(LLVMModuleRef module, const legalize::Legalized& legalized);

/// The text of a container that `write` made.
std::string disassemble(std::string_view container);

}  // namespace kzig::codegen::dxil
