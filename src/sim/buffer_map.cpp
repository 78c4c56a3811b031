#include "sim/buffer_map.h"

#include <array>

namespace kzig::sim {
namespace {

std::array<MappedBuffer, kZoneCount> zones;

}  // namespace

std::span<const MappedBuffer, kZoneCount> bufferMap() { return zones; }

uint64_t mappedBytesAt(uint64_t address) {
  const MappedBuffer& buffer = zones[(address >> kZoneBits) % kZoneCount];
  const uint64_t offset = address - buffer.start;
  const uint64_t size = buffer.size;
  return offset < size ? size - offset : 0;
}

BufferMapping::BufferMapping(std::span<const char> bytes) : bytes_(bytes) { record(bytes.size()); }

void BufferMapping::record(uint64_t size) const {
  const auto start = reinterpret_cast<uintptr_t>(bytes_.data());
  for (uint64_t zone = start >> kZoneBits; zone <= (start + bytes_.size()) >> kZoneBits; ++zone) {
    zones.at(zone).start = start;
    zones.at(zone).size = size;
  }
}

}  // namespace kzig::sim
