#include "device/drivers/module.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/bug.h"
#include "support/crash.h"

namespace kzig::device::drivers {
namespace {

/// A kernel may reach a buffer's last bytes through a wider access.
constexpr uint64_t kBufferGranule = 16;

uint64_t roundUp(uint64_t size, uint64_t step) { return (size + step - 1) / step * step; }

}  // namespace

void Buffer::read(std::span<char> bytes) const {
  if (!bytes.empty()) readAt(0, bytes);
}

void Buffer::write(std::span<const char> bytes) {
  if (!bytes.empty()) writeAt(0, bytes);
}

void ParameterBlock::addValue(std::span<const char> value, uint64_t alignment) {
  bytes.resize(roundUp(bytes.size(), alignment));
  slots.push_back({bytes.size(), value.size(), false});
  bytes.append(value.data(), value.size());
}

void ParameterBlock::addLength(uint64_t length) {
  addValue({reinterpret_cast<const char*>(&length), sizeof length}, sizeof length);
}

void ParameterBlock::addAddress(uint64_t address) {
  addLength(address);
  slots.back().isAddress = true;
}

Outcome DriverModule::run(Launch& launch) {
  checkLimits(launch);
  ParameterBlock parameters;
  std::vector<std::pair<Argument&, std::unique_ptr<Buffer>>> copies;
  for (Argument& argument : launch.arguments) {
    const std::string& content = argument.content.bytes;
    if (argument.kind == Argument::Kind::value) {
      parameters.addValue(content, argument.alignment);
      continue;
    }
    uint64_t address = 0;
    if (!argument.isNull) {
      Buffer& buffer = *copies.emplace_back(argument, allocateBuffer(content.size())).second;
      buffer.write(content);
      address = buffer.address();
    }
    parameters.addAddress(address);
    if (argument.kind == Argument::Kind::slice) parameters.addLength(argument.length);
  }
  checkAtMost(parameters.bytes.size(), device_.limits.parameterBytes, "bytes of parameters");

  const InDriver inDriver;
  Outcome outcome = dispatch(launch, parameters);
  for (auto& [argument, buffer] : copies) {
    if (argument.isWritable && !outcome.fault) buffer->read(argument.content.bytes);
  }
  return outcome;
}

std::unique_ptr<Buffer> DriverModule::allocateBuffer(uint64_t size) {
  checkAtMost(size, device_.limits.bufferBytes, "bytes in a buffer");
  return makeBuffer(std::max(roundUp(size, kBufferGranule), kBufferGranule));
}

void DriverModule::checkLimits(const Launch& launch) {
  const Limits& limits = device_.limits;
  const Grid& grid = launch.grid;
  for (size_t axis = 0; axis < grid.groups.size(); ++axis) {
    const char name = "xyz"[axis];
    checkAtMost(grid.groupSize[axis], limits.groupSize[axis], fmt::format("items in a group along {}", name));
    checkAtMost(grid.groups[axis], limits.groups[axis], fmt::format("groups along {}", name));
  }
  checkAtMost(volume(grid.groupSize), limits.groupItems, "items in a group");
  for (const Argument& argument : launch.arguments) {
    checkAtMost(argument.content.bytes.size(), limits.bufferBytes,
                fmt::format("bytes in '{}'", argument.name));
  }
  const KernelNeeds needs = needsOf(launch.kernel);
  checkAtMost(volume(grid.groupSize), needs.mostGroupItems, "items in a group of this kernel");
  checkAtMost(needs.sharedBytes + launch.dynamicShared, limits.sharedBytes, "bytes of shared memory");
}

void DriverModule::checkAtMost(uint64_t count, uint64_t limit, std::string_view what) const {
  if (count <= limit) return;
  throw UserError(fmt::format("{} {} are too many; {} allows {}", count, what, device_.name, limit));
}

}  // namespace kzig::device::drivers
