#pragma once

/// Runs AMD machine code, one wave at a time.

#include <memory>
#include <string_view>

#include "runtime/device.h"
#include "sim/thread_pool.h"

namespace kzig::sim::gcn {

/// See `describeModule`.
abi::ModuleInfo describe(std::string_view code);

/// Prepares the kernels that the image's info lists. The image and the threads must outlive the result.
std::unique_ptr<runtime::LoadedModule> load(const abi::Image& image, ThreadPool& threads);

}  // namespace kzig::sim::gcn
