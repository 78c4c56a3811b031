#pragma once

/// A device that needs no GPU: it runs a target's optimised LLVM IR on the host.
///
/// `passes.h` rewrites the IR for the machine of `machine.h`, `jit.h` compiles it, and `dispatch.h` runs it.

#include <memory>

#include "device/device.h"

namespace kzig::device::sim {

/// `waveSize` is for SPIR-V targets, which leave that to the device.
std::unique_ptr<Device> makeSimulator(std::optional<uint32_t> waveSize);

}  // namespace kzig::device::sim
