#pragma once

/// A device that needs no GPU: it runs a target's optimised LLVM IR on the host.
///
/// `passes.h` rewrites the IR for the machine of `machine.h`, `jit.h` compiles it, and `dispatch.h` runs it.

#include <memory>

#include "device/device.h"

namespace kzig::device::sim {

std::unique_ptr<Device> makeSimulator();

}  // namespace kzig::device::sim
