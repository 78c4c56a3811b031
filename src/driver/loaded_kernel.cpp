#include "driver/loaded_kernel.h"

#include "codegen/llvm/module.h"

#include "air/program.h"
#include "driver/launch_report.h"
#include "pool/pool.h"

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
  listener_.listen(*module_);
  device::Outcome outcome = module_->run(launch);
  return {std::move(outcome),
          listener_.collect(*module_, {compilation_.program().templates, compilation_.pool().errorNames()})};
}

void LoadedKernel::report(const Run& run) const {
  showPrints(run.heard);
  // The other items run on after a panic, so a fault is likely to be its consequence.
  if (run.heard.panic) failWithPanic(compilation_, *run.heard.panic, sites_);
  if (run.outcome.fault) failWithFault(compilation_, *run.outcome.fault);
}

}  // namespace kzig::driver
