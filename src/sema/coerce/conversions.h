#pragma once

/// What the conversion builtins share.

#include "sema/core/block.h"
#include "sema/core/safety.h"

namespace kzig::sema {

/// An error unless the operand has as many lanes as `type`, the result type of the current builtin.
void checkCastShape(const Block& block, Type type, const Operand& operand);

/// Converts a run-time integer or vector. If safety is on, a value that `type` lacks causes the panic.
air::Ref narrowInt(Block& block, air::Ref operand, Type type, Panic panic);

/// Rounds floats to the integers of `type`. One that does not fit is an error or a panic.
air::Ref roundToInt(Block& block, FloatFunction rounding, const Operand& operand, Type type);

/// Panics unless a run-time value of an enum, or of its backing type, has a name in that enum.
void checkNamed(Block& block, air::Ref value, Type type, Panic panic);

/// An integer of the enum's backing type as that enum. One that it lacks is an error or a panic.
air::Ref enumFromBacking(Block& block, const Operand& operand, Type type);

}  // namespace kzig::sema
