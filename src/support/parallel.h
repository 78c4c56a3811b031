#pragma once

#include <cstddef>
#include <functional>

namespace kzig {

/// How many cores this process may use.
size_t coreCount();

/// Calls `work` with each index below `count`, spread over the cores, on large stacks. If any calls throw,
/// the exception of the lowest index is passed on, so the outcome does not depend on timing.
void forEachInParallel(size_t count, const std::function<void(size_t)>& work);

}  // namespace kzig
