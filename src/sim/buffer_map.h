#pragma once

/// Where the process's `Buffer`s lie, so that any address can be checked in a few instructions.

#include <atomic>
#include <cstdint>
#include <span>

namespace kzig::sim {

struct MappedBuffer {
  std::atomic<uint64_t> start;
  std::atomic<uint64_t> size;
};

/// The address space is cut into zones. The fences keep any two buffers out of one zone.
inline constexpr uint32_t kZoneBits = 36;
inline constexpr uint64_t kZoneCount = uint64_t{1} << (48 - kZoneBits);

/// By zone. One without a buffer has the size 0.
std::span<const MappedBuffer, kZoneCount> bufferMap();

/// How many bytes of some buffer lie at this address and after it.
uint64_t mappedBytesAt(uint64_t address);

/// Has the bytes in the map for as long as it lives.
class BufferMapping {
 public:
  explicit BufferMapping(std::span<const char> bytes);
  BufferMapping(const BufferMapping&) = delete;
  BufferMapping& operator=(const BufferMapping&) = delete;
  ~BufferMapping() { record(0); }

 private:
  void record(uint64_t size) const;

  std::span<const char> bytes_;
};

}  // namespace kzig::sim
