#pragma once

#include <span>

#include "sim/argument_memory.h"
#include "sim/group.h"
#include "sim/runtime_names.h"

namespace kzig::sim {

/// Puts a failure into words. `sites` is by `Site`.
Fault explain(const ItemFault& failure, const Dispatch& dispatch, const ArgumentMemory& memory,
              std::span<const SourcePlace> sites);

}  // namespace kzig::sim
