#pragma once

#include <vector>

#include "codegen/spirv/declarations.h"

namespace kzig::codegen::spirv {

/// What a finished module asks of its device, for its capabilities and beyond them.
std::vector<abi::Requirement> requirementsOf(const Declarations& module);

}  // namespace kzig::codegen::spirv
