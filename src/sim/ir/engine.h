#pragma once

/// Runs a target's optimised LLVM IR: `passes.h` rewrites it for the machine of `machine.h`, `jit.h` compiles
/// it, and `dispatch.h` runs it.

#include <memory>

#include "runtime/device.h"
#include "sim/thread_pool.h"

namespace kzig::sim {

/// The image has `simulatorCode`. It and the threads must outlive the result.
std::unique_ptr<runtime::LoadedModule> loadIr(const abi::Image& image, uint32_t waveSize,
                                              ThreadPool& threads);

}  // namespace kzig::sim
