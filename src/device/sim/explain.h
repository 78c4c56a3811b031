#pragma once

#include <span>

#include "device/device.h"
#include "device/sim/argument_memory.h"
#include "device/sim/group.h"

namespace kzig::device::sim {

/// Puts a failure into words. `sites` is by `Site`.
Fault explain(const Failure& failure, const Dispatch& dispatch, const ArgumentMemory& memory,
              std::span<const SourcePlace> sites);

}  // namespace kzig::device::sim
