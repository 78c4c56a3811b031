#include "runtime/drivers/spirv_module.h"

#include <cstring>

#include "abi/spirv_words.h"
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

bool SpirvModule::needsCompletion() const { return copiesGlobals() || globals_.has(abi::kWaveErrorSymbol); }

Outcome SpirvModule::complete() {
  Outcome outcome = settle();
  isDeviceLost_ = isDeviceLost_ || outcome.isDeviceLost;
  if (outcome.fault) return outcome;
  if (copiesGlobals()) fetchGlobals();
  outcome.fault = takeWaveError();
  return outcome;
}

std::optional<Fault> SpirvModule::takeWaveError() {
  uint32_t number = 0;
  const std::span bytes(reinterpret_cast<char*>(&number), sizeof number);
  readGlobal(abi::kWaveErrorSymbol, bytes);
  const auto error = static_cast<abi::WaveError>(std::exchange(number, 0));
  if (error == abi::WaveError::none) return std::nullopt;
  writeGlobal(abi::kWaveErrorSymbol, bytes);
  if (error == abi::WaveError::gaps) {
    return Fault{.message = fmt::format("{} left gaps in the waves of a group", device().name),
                 .notes = {{"make the group's size a multiple of the wave size"}}};
  }
  return Fault{
      .message = fmt::format("a ballot cannot hold the lanes of a wave on {}", device().name),
      .notes = {{"use groups of at most 64 items, or have the whole group reach each wave operation"}}};
}

bool SpirvModule::readGlobal(std::string_view name, std::span<char> bytes) {
  return !isDeviceLost_ && globals_.read(name, bytes);
}

bool SpirvModule::writeGlobal(std::string_view name, std::span<const char> bytes) {
  return !isDeviceLost_ && globals_.write(name, bytes);
}

}  // namespace kzig::runtime::drivers
