#pragma once

/// What Sema does differently for a GPU.

#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

/// Whether the function is an `extern fn @"kzig.*"`, which stands for an AIR instruction.
bool isGpuPrimitive(const Function& function);

/// The instruction for a call of one.
Result emitGpuPrimitive(Block& block, const Function& function, std::span<const Operand> arguments);

/// If the GPU has no instruction for the operation, a call of the routine in lib/ that does it. Else nothing.
air::Ref emitGpuRoutine(Block& block, air::Op op, Type type, std::span<const air::Ref> operands,
                        air::Detail detail);

/// Sets `Container::isPosition` in those parameters of an entry point that the compiler fills in. An error if
/// one is only partly such, or if the entry point is not a kernel.
void markPositionParameters(Block& block, const Function& function);

/// Whether that has marked this type of parameter, for a function of this convention.
bool isPositionParameter(Type type, const CallingConvention& convention);

/// The value of such a parameter.
air::Ref fillPosition(Block& block, Type type);

}  // namespace kzig::sema
