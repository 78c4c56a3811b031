#pragma once

/// One kernel of a compilation, ready to run on a device.

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "device/listener.h"
#include "driver/compile.h"

namespace kzig::driver {

class LoadedKernel {
 public:
  /// If the device cannot run the kernel, says why and throws `ErrorsReported`.
  LoadedKernel(Compilation& compilation, device::Device& device, const std::string& name);
  /// From a module that outlives it. This one lets the device's exceptions through.
  LoadedKernel(Compilation& compilation, device::Device& device, codegen::LlvmModule& module,
               const std::string& name);

  device::LoadedModule& module() const { return *module_; }

  struct Run {
    device::Outcome outcome;
    device::Heard heard;

    bool hasFailed() const { return heard.panic || outcome.fault; }
  };
  /// If the driver crashes the process, shows first what the kernel has printed, and its panic.
  Run run(device::Launch& launch);
  /// This one leaves that to `onCrash`, which gets a run that has lost the device.
  Run run(device::Launch& launch, const std::function<void(const Run&)>& onCrash);

  /// Shows what a run printed. If it failed, says why and throws `ErrorsReported`.
  void report(const Run& run) const;

 private:
  void load(device::Device& device, codegen::LlvmModule& module, const std::string& name);

  Compilation& compilation_;
  std::span<const syntax::Location> sites_;
  uint32_t stackBytes_ = 0;
  std::unique_ptr<device::LoadedModule> module_;
  device::Listener listener_;
};

}  // namespace kzig::driver
