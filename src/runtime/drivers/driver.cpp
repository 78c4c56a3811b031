#include "runtime/drivers/driver.h"

#include <algorithm>
#include <array>

#include "runtime/failures.h"
#include "support/format.h"
#include "support/rounding.h"

namespace kzig::runtime::drivers {
namespace {

constexpr auto kItemsAlong = std::to_array<std::string_view>(
    {"items in a group along x", "items in a group along y", "items in a group along z"});
constexpr auto kGroupsAlong =
    std::to_array<std::string_view>({"groups along x", "groups along y", "groups along z"});

}  // namespace

void DeviceFacts::checkAtMost(uint64_t count, uint64_t limit, std::string_view what) const {
  if (count > limit) throw Failure(fmt::format("{} {} are too many; {} allows {}", count, what, name, limit));
}

uint64_t paddedSize(uint64_t size) {
  constexpr uint64_t kGranule = 16;
  return std::max(roundUp(size, kGranule), kGranule);
}

void DriverDevice::checkTriple(std::string_view triple) const {
  if (triple.starts_with(facts_.triple)) return;
  throw Failure(fmt::format("{} runs code for {}, not for {}", facts_.name, facts_.triple, triple));
}

void DriverDevice::chooseTarget(std::string& triple, std::string& chip) const {
  if (triple.empty()) triple = facts_.triple;
  checkTriple(triple);
  if (chip.empty()) chip = facts_.chip;
}

std::unique_ptr<Buffer> DriverDevice::allocate(uint64_t size, std::string_view what) {
  if (const uint64_t limit = facts_.limits.bufferBytes; size > limit) {
    throw OutOfDeviceMemory(
        fmt::format("{} bytes in {} are too many; {} allows {}", size, what, facts_.name, limit));
  }
  return makeBuffer(size);
}

std::unique_ptr<LoadedModule> DriverDevice::load(const abi::Image& image) {
  checkTriple(image.info.target.triple());
  return makeModule(image);
}

Outcome DriverModule::run(const Launch& launch) {
  checkLimits(launch);
  start(launch);
  return complete();
}

bool DriverModule::enqueue(const Launch& launch) {
  if (needsCompletion()) return false;
  checkLimits(launch);
  start(launch);
  return true;
}

void DriverModule::checkLimits(const Launch& launch) {
  const DeviceFacts& facts = device();
  const Limits& limits = facts.limits;
  const Grid& grid = launch.grid;
  for (size_t axis = 0; axis < grid.groups.size(); ++axis) {
    facts.checkAtMost(grid.groupSize[axis], limits.groupSize[axis], kItemsAlong.at(axis));
    facts.checkAtMost(grid.groups[axis], limits.groups[axis], kGroupsAlong.at(axis));
  }
  facts.checkAtMost(volume(grid.groupSize), limits.groupItems, "items in a group");
  if (!needs_.contains(launch.kernel)) needs_.emplace(launch.kernel, needsOf(*launch.kernel));
  const KernelNeeds& needs = needs_.at(launch.kernel);
  facts.checkAtMost(volume(grid.groupSize), needs.mostGroupItems, "items in a group of this kernel");
  facts.checkAtMost(needs.sharedBytes + launch.dynamicShared, limits.sharedBytes, "bytes of shared memory");
  facts.checkAtMost(launch.parameters.size(), limits.parameterBytes, "bytes of parameters");
}

}  // namespace kzig::runtime::drivers
