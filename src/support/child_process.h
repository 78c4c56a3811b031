#pragma once

/// Work that may crash, done in a copy of this process.

#include <cstddef>
#include <new>
#include <optional>
#include <type_traits>

#include "support/process.h"

namespace kzig {

/// In the child, which does not outlive its parent, returns nothing. In the parent, returns how the child
/// ended. The process must have only one thread.
std::optional<ExitStatus> forkAndWait();

/// Memory that is never freed, and that later children share with their parent.
void* allocateShared(size_t size);

template <typename Plain>
  requires std::is_trivially_copyable_v<Plain>
Plain& shareWithChildren() {
  return *new (allocateShared(sizeof(Plain))) Plain();
}

}  // namespace kzig
