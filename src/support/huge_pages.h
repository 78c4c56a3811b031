#pragma once

#include <cstddef>

namespace kzig {

inline constexpr size_t kHugePageSize = size_t{2} << 20;

/// How much of a heap lies before its first huge page: enough for a run that finds its result in the cache.
/// In a virtual machine, one huge page that the host has taken back can cost as much as all the rest of such
/// a run.
inline constexpr size_t kBytesOnSmallPages = size_t{384} << 10;

}  // namespace kzig
