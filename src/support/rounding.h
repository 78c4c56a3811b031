#pragma once

#include <cstdint>

namespace kzig {

/// The least multiple of `unit` that is at least `size`, which must fit.
constexpr uint64_t roundUp(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace kzig
