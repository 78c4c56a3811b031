#pragma once

#include <span>

#include "sema/block.h"

namespace kzig::sema {

/// Calls a function or function pointer as a program would, with arguments that are already evaluated.
/// In a comptime block, or if the result is comptime-only, the call runs now.
Result callFunction(Block& block, const Operand& callee, std::span<const Operand> arguments);

}  // namespace kzig::sema
