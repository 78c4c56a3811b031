#include "runtime/module.h"

#include "support/format.h"

namespace kzig::runtime {

Module::Module(Device& device, std::shared_ptr<const abi::Image> image)
    : image_(std::move(image)), loaded_(device.load(*image_)), listener_(device, *loaded_, image_->info) {}

LaunchResult Module::run(const Launch& launch) {
  if (launch.stackBytes) checkStack(*launch.kernel, *launch.stackBytes);
  listener_.listen();
  LaunchResult result = {loaded_->run(launch), {}};
  result.messages = result.outcome.isDeviceLost ? listener_.salvage() : listener_.collect();
  result.messages.output += result.outcome.output;
  return result;
}

bool Module::enqueue(const Launch& launch) {
  if (image_->info.hasStatusBlock) return false;
  if (launch.stackBytes) checkStack(*launch.kernel, *launch.stackBytes);
  return loaded_->enqueue(launch);
}

void Module::checkStack(const abi::KernelInfo& kernel, uint32_t bytes) const {
  const Target& target = image_->info.target;
  if (bytes > stackLimitOf(target)) {
    throw Failure(
        fmt::format("'--stack {}' is too much; {} allows {}", bytes, target.chip, stackLimitOf(target)));
  }
  if (kernel.stackBytes && bytes < *kernel.stackBytes) {
    throw Failure(
        fmt::format("'--stack {}' is too little; the kernel needs {} bytes", bytes, *kernel.stackBytes));
  }
}

Failure Module::explain(const LaunchResult& result) const {
  // The other items run on after a panic, so a fault is likely to be its consequence.
  const std::optional<Panic>& panic = result.messages.panic;
  if (!panic) return failureOf(result.outcome.fault.value_or(Fault()), image_->sources);
  if (panic->site >= image_->info.sites.size()) return Failure(panic->text());

  const auto& [file, line, column] = image_->info.sites[panic->site];
  return failureOf({panic->text(), {file, line, column}}, image_->sources);
}

}  // namespace kzig::runtime
