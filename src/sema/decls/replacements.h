#pragma once

/// The declarations of `std` that need an operating system, and so come from lib/ on a GPU.

#include "sema/core/block.h"

namespace kzig::sema {

struct Decl;

/// What a declaration is on this target, if that is not what its source says; otherwise no value.
Value replacementFor(Block& block, const Decl& decl);

/// The namespace of panic handlers: `std.lang.panic`, or what replaces it.
Value panicNamespace(Block& block);

}  // namespace kzig::sema
