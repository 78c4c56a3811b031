#pragma once

/// A device that needs no GPU: it runs a target's optimised LLVM IR on the host.
///
/// `passes.h` rewrites the IR for the machine of `machine.h`, `jit.h` compiles it, and `dispatch.h` runs it.

#include <llvm-c/Types.h>

#include <memory>
#include <optional>
#include <string_view>

#include "runtime/device.h"

namespace kzig::sim {

/// The simulator or a driver's device, by its name in `--device`. Throws a `Failure` if there is none such.
/// `waveSize` is for the simulator with SPIR-V targets, which leave that to the device.
std::unique_ptr<runtime::Device> openDevice(std::string_view name, std::optional<uint32_t> waveSize);

/// What the compiler must do to a module before it optimises it into an `abi::SimulatorCode`.
void instrument(LLVMModuleRef module, const Target& target, OptimizeMode mode);

}  // namespace kzig::sim
