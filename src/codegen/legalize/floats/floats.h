#pragma once

/// Passes that give IEEE 754's results on formats that promise less. They follow `expandHalfArithmetic`.

#include <string_view>

#include "codegen/ir/builder.h"
#include "codegen/legalize/bound.h"

namespace kzig::codegen::legalize {

/// Leaves no intrinsic that rounds a `double` to a whole number.
void expandDoubleRounding(IrValue kernel);

/// The source name of the zero that the next pass adds to the bits of floats.
inline constexpr std::string_view kVeilName = "zero";

/// Keeps a driver from rewriting `float` arithmetic that has no fast-math flags.
void veilStrictFloats(IrValue kernel, const Interface& interface);

}  // namespace kzig::codegen::legalize
