#pragma once

/// The names that values have in the source, for a format that people read. They ride on LLVM's names, so a
/// phi that a pass makes of a variable still has the variable's.

#include <string_view>

#include "codegen/ir/builder.h"

namespace kzig::codegen {

/// Does nothing to a constant, or to a value that has a name already.
void setSourceName(IrValue value, std::string_view name);

/// Empty if it has none.
std::string_view sourceNameOf(IrValue value);

/// Moves an instruction to where the builder is. LLVM's own way would drop its name.
void moveToBuilder(Builder& ir, IrValue instruction);

}  // namespace kzig::codegen
