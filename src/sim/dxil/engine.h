#pragma once

/// Runs DXIL, by translating it to the host's code.

#include <memory>

#include "runtime/device.h"
#include "sim/thread_pool.h"

namespace kzig::sim::dxil {

/// The device, whose buffers are the simulator's, must outlive the result; so must the image and the threads.
std::unique_ptr<runtime::LoadedModule> load(const abi::Image& image, runtime::Device& device,
                                            uint32_t waveSize, ThreadPool& threads);

}  // namespace kzig::sim::dxil
