#include "sim/gcn/address_spaces.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/gcn/wave.h"
#include "sim/memory.h"

namespace kzig::sim::gcn {
namespace {

constexpr uint64_t kStackFillStep = 256;

uint64_t startOf(const GlobalMemory::Region& region) { return region.extent.address; }

/// How many of its bytes must lie within the memory.
uint64_t checkedBytes(const MemoryAccess& access) {
  return access.kind == MemoryAccess::Kind::read ? 1 : access.bytes;
}

Space spaceOf(uint64_t flatAddress) {
  const uint64_t aperture = flatAddress & ~uint64_t{UINT32_MAX};
  if (aperture == kSharedAperture) return Space::shared;
  return aperture == kPrivateAperture ? Space::private_ : Space::global;
}

std::string misalignment(uint32_t alignment, const std::string& byte) {
  return fmt::format("made a misaligned access: it needs a multiple of {}, but is at {}", alignment, byte);
}

}  // namespace

GlobalMemory::GlobalMemory(std::vector<Region> regions) : regions_(std::move(regions)) {
  std::ranges::sort(regions_, {}, startOf);
}

const GlobalMemory::Region* GlobalMemory::regionOf(uint64_t address) const {
  const auto after = std::ranges::upper_bound(regions_, address, {}, startOf);
  return after != regions_.begin() && after[-1].extent.holds(address) ? &after[-1] : nullptr;
}

std::string GlobalMemory::describe(uint64_t address) const {
  const auto distance = [&](const Region& region) {
    const Variable& extent = region.extent;
    return extent.holds(address)
               ? 0
               : std::min(extent.address - address, address + 1 - extent.address - extent.size);
  };
  const auto nearest = std::ranges::min_element(regions_, {}, distance);
  if (nearest != regions_.end() && distance(*nearest) < nearest->surroundings)
    return nearest->extent.describe(address);
  return fmt::format("the invalid address {:#x}", address);
}

WaveMemory::WaveMemory(const GlobalMemory& global, std::span<char> shared, StackSize stack, uint32_t lanes)
    : global_(global),
      shared_(shared),
      stack_(stack),
      lanes_(lanes),
      stackStride_(roundUp(stack.bytes, kWidestRead) + kWidestRead),
      stacks_(std::make_unique_for_overwrite<char[]>(stackStride_ * lanes)) {}

// ---- Global memory

WaveMemory::Window WaveMemory::windowFor(const MemoryAccess& access, uint64_t address,
                                         std::optional<uint32_t> lane) const {
  const GlobalMemory::Region* region = global_.regionOf(address);
  if (region == nullptr) throw WaveFault{"accessed " + global_.describe(address), lane};
  const bool isRead = access.kind == MemoryAccess::Kind::read;
  if (!isRead && !region->isWritable)
    throw WaveFault{fmt::format("wrote {}, and is read-only", global_.describe(address)), lane};
  const Variable& extent = region->extent;
  const uint64_t end = isRead ? region->readable : extent.size;
  if (address - extent.address + access.bytes > end)
    throw WaveFault{"accessed " + extent.describe(extent.address + extent.size), lane};
  return {extent.address, std::min(extent.size, end - access.bytes + 1)};
}

inline char* WaveMemory::inGlobal(const MemoryAccess& access, uint64_t address, uint32_t lane,
                                  Window& window) const {
  if (address - window.start >= window.size) [[unlikely]]
    window = windowFor(access, address, lane);
  return reinterpret_cast<char*>(address);
}

const char* WaveMemory::locateScalar(uint64_t address, uint32_t bytes) const {
  windowFor({Space::global, MemoryAccess::Kind::read, bytes}, address, std::nullopt);
  // A chip would drop the low bits, and so quietly read other bytes.
  if (address % sizeof(uint32_t) != 0)
    throw WaveFault{misalignment(sizeof(uint32_t), global_.describe(address))};
  return reinterpret_cast<const char*>(address);
}

// ---- Shared and private memory

std::string WaveMemory::describeShared(uint32_t address) const {
  SharedLayout layout;
  if (!shared_.empty()) layout.variables = {{"shared memory", 0, shared_.size()}};
  return layout.describe(address);
}

inline char* WaveMemory::inShared(const MemoryAccess& access, uint32_t address, uint32_t lane) const {
  if (address + checkedBytes(access) > shared_.size()) [[unlikely]]
    throw WaveFault{"accessed " + describeShared(std::max<uint32_t>(address, shared_.size())), lane};
  return shared_.data() + address;
}

inline char* WaveMemory::inStack(const MemoryAccess& access, uint32_t address, uint32_t lane) {
  if (uint64_t{address} + access.bytes > filledStack_) [[unlikely]]
    fillStacks(access, address, lane);
  return &stacks_[lane * stackStride_ + address];
}

void WaveMemory::fillStacks(const MemoryAccess& access, uint32_t address, uint32_t lane) {
  if (address + checkedBytes(access) > stack_.bytes) {
    // Stacks grow upward, and no frame is as large as an address that has wrapped around.
    if (!stack_.isDynamic || address > INT32_MAX)
      throw WaveFault{"accessed private memory outside its stack", lane};
    throw WaveFault{fmt::format("overflowed its stack of {} bytes; '--stack' gives it more", stack_.bytes),
                    lane};
  }
  const uint64_t end =
      std::min<uint64_t>(roundUp(uint64_t{address} + access.bytes, kStackFillStep), stack_.bytes);
  const uint64_t overhang = end == stack_.bytes ? kWidestRead : 0;
  for (uint32_t each = 0; each < lanes_; ++each)
    std::fill_n(&stacks_[each * stackStride_ + filledStack_], end - filledStack_ + overhang, kUnwrittenByte);
  filledStack_ = end;
}

// ---- Any space

inline char* WaveMemory::inFlat(const MemoryAccess& access, uint64_t base, uint32_t lane, Window& window) {
  const uint64_t address = base + access.offset;
  const Space space = spaceOf(base);
  if (space == Space::global) return inGlobal(access, address, lane, window);
  return space == Space::shared ? inShared(access, address, lane) : inStack(access, address, lane);
}

/// Other accesses may have any alignment, as the driver sets the chip up.
void WaveMemory::checkAtomics(const MemoryAccess& access, LaneMask lanes, const Addresses& addresses) const {
  for (const uint32_t lane : EachLane{lanes}) {
    const Space space = access.space == Space::flat ? spaceOf(addresses[lane]) : access.space;
    if (space == Space::private_ && access.bytes == sizeof(uint64_t))
      throw WaveFault{"made an atomic access of 64 bits to its stack, which a chip would drop", lane};
    const uint64_t address = addresses[lane] + access.offset;
    if (address % access.bytes == 0) continue;
    const std::string byte = space == Space::global   ? global_.describe(address)
                             : space == Space::shared ? describeShared(address)
                                                      : fmt::format("one plus {}", address % access.bytes);
    throw WaveFault{misalignment(access.bytes, byte), lane};
  }
}

void WaveMemory::locate(const MemoryAccess& access, LaneMask lanes, const Addresses& addresses,
                        Places& places) {
  if (access.kind == MemoryAccess::Kind::atomic) checkAtomics(access, lanes, addresses);
  Window window;
  const auto forEachLane = [&](auto placeOf) {
    for (const uint32_t lane : EachLane{lanes}) places[lane] = placeOf(addresses[lane] + access.offset, lane);
  };
  switch (access.space) {
    case Space::global:
      return forEachLane(
          [&](uint64_t address, uint32_t lane) { return inGlobal(access, address, lane, window); });
    case Space::shared:
      return forEachLane([&](uint64_t address, uint32_t lane) { return inShared(access, address, lane); });
    case Space::private_:
      return forEachLane([&](uint64_t address, uint32_t lane) { return inStack(access, address, lane); });
    case Space::flat:
      return forEachLane(
          [&](uint64_t /*address*/, uint32_t lane) { return inFlat(access, addresses[lane], lane, window); });
  }
}

}  // namespace kzig::sim::gcn
