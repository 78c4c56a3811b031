#include "cli/launched_kernels.h"

#include <algorithm>

#include "compiler/launched_kernels.h"
#include "runtime/drivers/catalog.h"
#include "sim/simulator.h"

namespace kzig::cli {
namespace {

using compiler::Gpu;

/// As `kzig_device_open` would, with an empty name for null.
std::unique_ptr<runtime::Device> open(const std::string& name) {
  const std::string chosen = name.empty() ? runtime::drivers::deviceFromEnvironment().value_or("") : name;
  std::unique_ptr<runtime::Device> gpu = chosen.empty() ? runtime::drivers::openFirstGpu() : nullptr;
  return gpu != nullptr ? std::move(gpu) : sim::openDevice(chosen.empty() ? "sim" : chosen, std::nullopt);
}

/// None if the device cannot be opened, which the program will then find for itself.
std::optional<Gpu> gpuOf(const std::string& name) {
  try {
    const std::unique_ptr<runtime::Device> device = open(name);
    Gpu gpu = {device->identity().kind == "emu" ? "cuda" : device->identity().kind};
    device->chooseTarget(gpu.triple, gpu.chip);
    return gpu;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

}  // namespace

bool embedLaunchedKernels(Compilation& compilation, const CompileFlags& flags) {
  const sema::Launches& launches = compilation.launches();
  compiler::EmbedRequest request = {.instrument = sim::instrument};
  if (flags.runsAtOnce && flags.gpus.empty() && !launches.opensUnknownDevice) {
    for (const std::string& name : launches.devices) {
      const std::optional<Gpu> gpu = gpuOf(name);
      if (gpu && std::ranges::count(request.gpus, *gpu) == 0) request.gpus.push_back(*gpu);
    }
  }
  const bool hasAskedDrivers = flags.runsAtOnce && launches.devices != std::set<std::string>{"sim"};
  if (request.gpus.empty()) request.gpus = compiler::gpusNamed(flags.gpus);
  request.dropsKernels = flags.gpus.empty() && request.gpus.size() > 1;
  const Diagnostics warnings = embedKernels(compilation, request);
  report(warnings.items(), flags.report);
  return warnings.items().empty() && !hasAskedDrivers;
}

}  // namespace kzig::cli
