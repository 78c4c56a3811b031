#pragma once

#include "air/air.h"
#include "pool/pool.h"

namespace kzig::air {

/// Checks the rules of ops.def and of structured control flow. Throws a `CompilerBug` that names the first
/// broken rule and holds the printed code.
void verify(const Code& code, Pool& pool);

}  // namespace kzig::air
