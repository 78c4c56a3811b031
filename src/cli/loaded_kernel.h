#pragma once

/// One kernel of a compilation, ready to run on a device.

#include <functional>
#include <optional>
#include <string>

#include "cli/compile.h"
#include "compiler/image.h"
#include "runtime/module.h"

namespace kzig::cli {

class LoadedKernel {
 public:
  /// Throws a `Failure` if the target or the device cannot run the kernel. The first three must outlive it.
  LoadedKernel(Compilation& compilation, runtime::Device& device, const CompileFlags& flags,
               const std::string& name, std::optional<codegen::TestBatch> testBatch = {});

  const abi::KernelInfo& info() const { return module_.image().info.kernels.front(); }
  runtime::LoadedModule& module() const { return module_.loaded(); }

  /// If the driver crashes the process, shows first what the kernel has printed, and its panic.
  runtime::LaunchResult run(runtime::Launch launch);
  /// This one leaves that to `onCrash`, which gets a result that has lost the device.
  runtime::LaunchResult run(runtime::Launch launch,
                            const std::function<void(const runtime::LaunchResult&)>& onCrash);

  /// Shows what a launch printed, and why it failed if it did.
  void show(const runtime::LaunchResult& result) const;

 private:
  const CompileFlags& flags_;
  bool isSimulated_;
  compiler::MadeImage made_;
  runtime::Module module_;
};

}  // namespace kzig::cli
