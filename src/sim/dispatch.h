#pragma once

#include <optional>

#include "sim/group.h"
#include "sim/thread_pool.h"

namespace kzig::sim {

/// Runs every group, spread over the host's cores. If some fail, returns the failure of the first in the
/// grid. What would crash the host in kernel code is such a failure.
std::optional<ItemFault> runGroups(Dispatch& dispatch, ThreadPool& threads);

}  // namespace kzig::sim
