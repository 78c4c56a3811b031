#pragma once

/// Runs PTX, by translating it to the host's code.

#include <memory>
#include <string_view>

#include "runtime/device.h"
#include "sim/thread_pool.h"

namespace kzig::sim::ptx {

/// See `describeModule`.
abi::ModuleInfo describe(std::string_view text);

/// Prepares the kernels that the image's info lists. The image and the threads must outlive the result.
std::unique_ptr<runtime::LoadedModule> load(const abi::Image& image, ThreadPool& threads);

}  // namespace kzig::sim::ptx
