#pragma once

#include <cstdint>
#include <span>

#include "sema/analyze.h"

namespace kzig::cli {

/// How many of the first of `tests` should share a SPIR-V module; at least one. They become one function,
/// for which a driver's time grows faster than its size, but a driver also has a cost for each module.
uint32_t spirvBatchSize(const air::Program& program, std::span<const sema::Test> tests);

}  // namespace kzig::cli
