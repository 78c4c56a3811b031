#include "driver/loaded_kernel.h"

#include "codegen/llvm/module.h"

#include "air/program.h"
#include "driver/launch_report.h"
#include "pool/pool.h"
#include "support/bug.h"
#include "support/crash.h"
#include "support/format.h"

namespace kzig::driver {
namespace {

/// The simulator's own module is not the chip's, so this compiles that too.
void checkStack(uint32_t bytes, codegen::LlvmModule& module, const std::string& kernel,
                const Target& target) {
  if (bytes > stackLimitOf(target)) {
    throw UserError(
        fmt::format("'--stack {}' is too much; {} allows {}", bytes, target.chip, stackLimitOf(target)));
  }
  if (target.arch == Arch::spirv64) return;
  const StackNeed need = module.measureStacks().at(kernel);
  if (need.isBounded && bytes < need.bytes) {
    throw UserError(fmt::format("'--stack {}' is too little; the kernel needs {} bytes", bytes, need.bytes));
  }
}

}  // namespace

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
  const std::optional<uint32_t> asked = compilation_.job().flags.stackBytes;
  if (asked) checkStack(*asked, module, name, builtin.target);
  module_ = device.load(module, builtin.target, builtin.optimize, {&name, 1});
  stackBytes_ = asked.value_or(defaultStackFor(module.stacks().at(name), builtin.target));
}

LoadedKernel::Run LoadedKernel::run(device::Launch& launch) {
  return run(launch, [this](const Run& crashed) {
    showPrints(crashed.heard);
    if (crashed.heard.panic) reportPanic(compilation_, *crashed.heard.panic, sites_);
  });
}

LoadedKernel::Run LoadedKernel::run(device::Launch& launch, const std::function<void(const Run&)>& onCrash) {
  const device::MessageTables tables = {compilation_.program().templates, compilation_.pool().errorNames()};
  launch.stackBytes = stackBytes_;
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
