#pragma once

#include <cstdint>
#include <string_view>

#include "sim/runtime_names.h"

namespace kzig::sim::gcn {

/// What the DWARF of a code object says of an instruction, with the calls that it was inlined at. The path is
/// empty if it says nothing, or cannot be read.
SourcePlace placeOfInstruction(std::string_view codeObject, uint64_t address);

}  // namespace kzig::sim::gcn
