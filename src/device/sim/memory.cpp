#include "device/sim/memory.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "support/bug.h"

namespace kzig::device::sim {
namespace {

/// What `cuMemAlloc` and `hipMalloc` promise.
constexpr uint64_t kBufferAlignment = 256;
/// On each side of a buffer. No 32-bit index of elements of up to 16 bytes gets past it.
constexpr uint64_t kFenceSize = uint64_t{1} << 36;

[[noreturn]] void failToGet(std::string_view what, uint64_t size) {
  throw UserError(
      fmt::format("the simulator cannot get {} bytes of {}: {}", size, what, std::strerror(errno)));
}

}  // namespace

Reservation::Reservation(uint64_t size, uint64_t alignment) {
  const uint64_t length = size + alignment;
  void* address = mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address == MAP_FAILED) failToGet("address space", length);
  mapping_ = {static_cast<char*>(address), length};
  start_ = reinterpret_cast<char*>(alignUp(reinterpret_cast<uintptr_t>(address), alignment));
}

Reservation::~Reservation() { munmap(mapping_.data(), mapping_.size()); }

char* Reservation::commit(uint64_t offset, uint64_t size) {
  if (mprotect(start_ + offset, size, PROT_READ | PROT_WRITE) != 0) failToGet("memory", size);
  return start_ + offset;
}

Buffer::Buffer(uint64_t size) : reservation_(size + 2 * kFenceSize, kPageSize) {
  const uint64_t committed = alignUp(size, kPageSize);
  pages_ = {reservation_.commit(kFenceSize, committed), committed};
  bytes_ = pages_.last(alignUp(size, kBufferAlignment)).first(size);
  for (const std::span<char> margin : margins()) std::ranges::fill(margin, kUnwrittenByte);
}

Buffer::Buffer(std::string_view content) : Buffer(content.size()) {
  std::ranges::copy(content, bytes_.begin());
}

void Buffer::read(std::span<char> bytes) const { std::copy_n(bytes_.begin(), bytes.size(), bytes.begin()); }

bool Buffer::fenceHolds(uintptr_t address) const {
  return reservation_.offsetOf(address) < bytes_.size() + 2 * kFenceSize;
}

std::array<std::span<char>, 2> Buffer::margins() const {
  const size_t start = bytes_.data() - pages_.data();
  return {pages_.first(start), pages_.subspan(start + bytes_.size())};
}

std::optional<uintptr_t> Buffer::strayWrite() const {
  for (const std::span<char> margin : margins()) {
    const auto written = std::ranges::find_if(margin, [](char byte) { return byte != kUnwrittenByte; });
    if (written != margin.end()) return reinterpret_cast<uintptr_t>(&*written);
  }
  return std::nullopt;
}

}  // namespace kzig::device::sim
