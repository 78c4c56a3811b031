#pragma once

#include <optional>

#include "device/sim/group.h"

namespace kzig::device::sim {

/// Runs every group, spread over the host's cores. If some fail, returns the failure of the first in the
/// grid. What would crash the host in kernel code is such a failure.
std::optional<Failure> runGroups(Dispatch& dispatch);

}  // namespace kzig::device::sim
