#include "driver/loaded_kernel.h"

#include "codegen/llvm/module.h"

#include "air/program.h"
#include "driver/launch_report.h"
#include "pool/pool.h"
#include "support/crash.h"

namespace kzig::driver {

LoadedKernel::LoadedKernel(Compilation& compilation, device::Device& device, const std::string& name)
    : compilation_(compilation) {
  try {
    compilation.withLlvmModule([&](codegen::LlvmModule& module) { load(device, module, name); });
  } catch (const device::Unsupported& unsupported) {
    failWithFault(compilation, unsupported.fault);
  }
}

LoadedKernel::LoadedKernel(Compilation& compilation, device::Device& device, codegen::LlvmModule& module,
                           const std::string& name)
    : compilation_(compilation) {
  load(device, module, name);
}

void LoadedKernel::load(device::Device& device, codegen::LlvmModule& module, const std::string& name) {
  const BuiltinOptions& builtin = compilation_.job().builtin;
  sites_ = module.sites();
  module_ = device.load(module, builtin.target, builtin.optimize, {&name, 1});
}

LoadedKernel::Run LoadedKernel::run(device::Launch& launch) {
  return run(launch, [this](const Run& crashed) {
    showPrints(crashed.heard);
    if (crashed.heard.panic) reportPanic(compilation_, *crashed.heard.panic, sites_);
  });
}

LoadedKernel::Run LoadedKernel::run(device::Launch& launch, const std::function<void(const Run&)>& onCrash) {
  const device::MessageTables tables = {compilation_.program().templates, compilation_.pool().errorNames()};
  listener_.listen(*module_);
  const DriverCrashHandler handler([&](const std::string& message) {
    onCrash({{.fault = device::Fault{message}, .isDeviceLost = true}, listener_.salvage(tables)});
  });
  const device::Outcome outcome = module_->run(launch);
  return {outcome, outcome.isDeviceLost ? listener_.salvage(tables) : listener_.collect(*module_, tables)};
}

void LoadedKernel::report(const Run& run) const {
  showPrints(run.heard);
  // The other items run on after a panic, so a fault is likely to be its consequence.
  if (run.heard.panic) {
    reportPanic(compilation_, *run.heard.panic, sites_);
    throw ErrorsReported();
  }
  if (run.outcome.fault) failWithFault(compilation_, *run.outcome.fault);
}

}  // namespace kzig::driver
