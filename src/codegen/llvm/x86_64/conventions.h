#pragma once

/// The C calling conventions of x86_64.

#include <span>

#include "codegen/llvm/frame.h"

namespace kzig::codegen::x86_64 {

FunctionAbi conventionAbi(Unit& unit, const Signature& signature, std::span<const Type> arguments);

/// `va_start`, `va_arg`, `va_copy` and `va_end`, for System V.
Lowered lowerVariadic(Frame& frame, const air::Inst& inst);

}  // namespace kzig::codegen::x86_64
