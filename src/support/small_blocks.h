#pragma once

/// An allocator for the millions of small objects that a compilation makes and drops. With glibc's in its
/// place, LLVM and our passes take a fifth longer; jemalloc and tcmalloc add more to a start than they save
/// on a kernel.
///
/// Each thread has a list of free blocks for each size, and any thread may free any block. Nothing is locked,
/// so it works after a `fork` too. Memory is used again, but is not given back to the system.

#include <cstddef>

namespace kzig::small_blocks {

inline constexpr size_t kLargest = 4096;
inline constexpr size_t kAlignment = 16;

/// Null if the size is above `kLargest`, or if there is no room.
void* allocate(size_t size) noexcept;

/// Returns false, and does nothing, for null and for an address that another allocator gave.
bool release(void* address) noexcept;

}  // namespace kzig::small_blocks
