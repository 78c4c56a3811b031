#pragma once

/// Passes that give IEEE 754's results on formats that promise less. They follow `expandHalfArithmetic`.

#include <string_view>

#include "codegen/ir/builder.h"
#include "codegen/legalize/bound.h"

namespace kzig::codegen::legalize {

namespace calls {

/// `float (float value, i32 zero)`. The float whose bits are those of `value` plus `zero`.
inline constexpr std::string_view kVeil = "kzig.spirv.veil";

}  // namespace calls

/// Leaves no intrinsic that rounds a `double` to a whole number.
void expandDoubleRounding(IrValue kernel);

/// Keeps a driver from rewriting `float` arithmetic that has no fast-math flags, with calls of `kVeil`.
void veilStrictFloats(IrValue kernel, const Interface& interface);

}  // namespace kzig::codegen::legalize
