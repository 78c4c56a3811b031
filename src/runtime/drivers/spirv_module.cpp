#include "runtime/drivers/spirv_module.h"

#include <cstring>

#include "abi/spirv_words.h"
#include "runtime/reported_faults.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::runtime::drivers {

void MappedBuffer::readAt(uint64_t offset, std::span<char> bytes) const {
  std::memcpy(bytes.data(), start() + offset, bytes.size());
}

void MappedBuffer::writeAt(uint64_t offset, std::span<const char> bytes) {
  std::memcpy(start() + offset, bytes.data(), bytes.size());
}

SpirvModule::SpirvModule(DriverDevice& owner, const abi::Image& image, const Offers& offers)
    : DriverModule(owner),
      info_(image.info),
      words_(abi::spirv::wordsOfModule(image.code)),
      globals_(owner, info_) {
  // A driver may run a module that it cannot support, and say nothing.
  for (const auto& [name, purpose] : info_.requirements) {
    if (offers.contains(name)) continue;
    throw Failure(fmt::format("the module needs {}, but {} lacks {}", purpose, device().name, name));
  }
}

void SpirvModule::start(const Launch& launch) {
  if (launch.kernel->usesBoundVariables) {
    throw Failure(fmt::format(
        "kernel '{}' uses a bound buffer or a push constant variable, and kzig can pass only parameters",
        launch.kernel->name));
  }
  dispatch(launch);
}

bool SpirvModule::needsCompletion() const { return copiesGlobals() || mayReportFaults(globals_); }

Outcome SpirvModule::complete() {
  Outcome outcome = settle();
  isDeviceLost_ = isDeviceLost_ || outcome.isDeviceLost;
  if (outcome.fault) return outcome;
  if (copiesGlobals()) fetchGlobals();
  outcome.fault = takeReportedFault(globals_, device().name);
  return outcome;
}

bool SpirvModule::readGlobal(std::string_view name, std::span<char> bytes) {
  return !isDeviceLost_ && globals_.read(name, bytes);
}

bool SpirvModule::writeGlobal(std::string_view name, std::span<const char> bytes) {
  return !isDeviceLost_ && globals_.write(name, bytes);
}

}  // namespace kzig::runtime::drivers
