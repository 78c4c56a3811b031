#pragma once

#include <cstdint>

#include "codegen/llvm/unit.h"

namespace kzig::codegen {

/// A kernel with more bytes of parameters needs PTX 8.1, and sm_70.
inline constexpr uint64_t kSmallParameterBytes = 4096;

/// Fails at the source lines of what PTX cannot say, which LLVM would write all the same: names that mean
/// something else there, and more parameters or constant memory than a chip has room for.
void checkPtxLimits(const Unit& unit);

}  // namespace kzig::codegen
