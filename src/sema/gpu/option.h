#pragma once

/// `gpu.option`, whose calls the compiler answers from the `-D` flags.

#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

struct Decl;

bool isOptionFunction(const Block& block, const Decl& decl);

/// The value that a flag gives a call with these bound arguments; no value if there is no such flag. Errors
/// are reported at the call.
Value readOption(Block& block, std::span<const Operand> arguments);

}  // namespace kzig::sema
