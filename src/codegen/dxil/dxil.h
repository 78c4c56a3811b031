#pragma once

/// The writer of DXIL. `codegen/legalize/bound.h` says what IR it takes.

#include <cstdint>
#include <string>
#include <string_view>

#include "codegen/legalize/binary.h"
#include "codegen/legalize/legalize.h"

namespace kzig::codegen::dxil {

/// Of `f32`. Those of `f64` are always kept.
enum class Subnormals : uint8_t { up_to_device, kept };

/// A signed container for the module's one kernel. Its first capability is the shader model.
legalize::Binary write(LLVMModuleRef module, const legalize::Legalized& legalized, Subnormals subnormals);

/// The text of a container that `write` made.
std::string disassemble(std::string_view container);

}  // namespace kzig::codegen::dxil
