#include "support/small_blocks.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <new>
#include <utility>

#include "support/huge_pages.h"
#include "support/rounding.h"

namespace kzig::small_blocks {
namespace {

constexpr auto kSizes = std::to_array<uint16_t>(
    {16, 32, 48, 64, 80, 96, 112, 128, 160, 192, 256, 320, 384, 512, 640, 768, 1024, 1536, 2048, 3072, 4096});
static_assert(kSizes.back() == kLargest);

/// An index into `kSizes`.
using SizeClass = uint8_t;

/// By size, in units of the alignment.
constexpr auto kClassOfUnits = [] {
  std::array<SizeClass, kLargest / kAlignment + 1> classes{};
  for (size_t units = 0; units < classes.size(); ++units)
    classes[units] =
        static_cast<SizeClass>(std::ranges::lower_bound(kSizes, units * kAlignment) - kSizes.begin());
  return classes;
}();

/// All blocks lie in one region, which costs only addresses until it is used. A chunk of it has blocks of one
/// size.
constexpr size_t kRegionSize = size_t{1} << 30;
constexpr size_t kChunkSize = size_t{16} << 10;
constexpr size_t kChunkCount = kRegionSize / kChunkSize;

/// A thread that frees so many more blocks than it has taken leaves them to the others.
constexpr int64_t kSurplus = 256;

struct Block {
  Block* next;
};

struct FreeList {
  Block* first = nullptr;
  /// How many more blocks the thread has freed than taken, less those that it has shared. The list has at
  /// least so many.
  int64_t surplus = 0;
};

/// Until the region is mapped, no address is within `kRegionSize` above this.
constinit std::atomic<uintptr_t> regionStart = -kRegionSize;
constinit std::atomic<size_t> chunksTaken = 0;
constinit std::array<SizeClass, kChunkCount> classOfChunk{};
/// Blocks are only ever taken all at once, so a swap of the head cannot mistake one state for another.
constinit std::array<std::atomic<Block*>, kSizes.size()> sharedLists{};

enum class ThreadState : uint8_t { fresh, running, ended };

[[gnu::tls_model("initial-exec")]] constinit thread_local std::array<FreeList, kSizes.size()> ownLists{};
[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadState threadState = ThreadState::fresh;

/// Moves at most `count` blocks from the front of this thread's list to the shared one.
[[gnu::noinline]] void share(size_t sizeClass, int64_t count) {
  FreeList& own = ownLists[sizeClass];
  own.surplus = 0;
  Block* first = own.first;
  if (first == nullptr) return;
  Block* last = first;
  while (--count > 0 && last->next != nullptr) last = last->next;
  own.first = std::exchange(last->next, nullptr);
  while (!sharedLists[sizeClass].compare_exchange_weak(last->next, first)) {
  }
}

void shareAll() {
  for (size_t sizeClass = 0; sizeClass < kSizes.size(); ++sizeClass) share(sizeClass, INT64_MAX);
}

/// Sees to it that the thread's blocks outlive it. The destructors of other variables may come later.
[[gnu::noinline]] void provideForThreadEnd() {
  if (threadState == ThreadState::ended) return shareAll();
  struct Ending {
    ~Ending() {
      threadState = ThreadState::ended;
      shareAll();
    }
  };
  thread_local const Ending ending;
  threadState = ThreadState::running;
}

bool mapRegion() {
  // Under a limit, the region could take addresses that a stack needs.
  rlimit addresses = {};
  if (getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur != RLIM_INFINITY) return false;
  void* mapping = mmap(nullptr, kRegionSize + kHugePageSize, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return false;
  const uintptr_t firstHugePage =
      roundUp(reinterpret_cast<uintptr_t>(mapping) + kBytesOnSmallPages, kHugePageSize);
  madvise(reinterpret_cast<void*>(firstHugePage), kRegionSize - kBytesOnSmallPages, MADV_HUGEPAGE);
  regionStart = firstHugePage - kBytesOnSmallPages;
  return true;
}

/// The blocks of a new chunk, in the order of their addresses; null if there is none.
Block* divideChunk(SizeClass sizeClass) {
  static const bool hasRegion = mapRegion();
  const size_t chunk = hasRegion ? chunksTaken++ : kChunkCount;
  if (chunk >= kChunkCount) return nullptr;
  classOfChunk[chunk] = sizeClass;
  auto* start = reinterpret_cast<std::byte*>(regionStart + chunk * kChunkSize);
  const size_t size = kSizes[sizeClass];
  Block* first = nullptr;
  for (size_t index = kChunkSize / size; index-- > 0;) first = new (start + index * size) Block{first};
  return first;
}

Block* takeFirst(FreeList& own) {
  --own.surplus;
  return std::exchange(own.first, own.first->next);
}

[[gnu::noinline]] Block* refillAndTake(SizeClass sizeClass) {
  FreeList& own = ownLists[sizeClass];
  own.first = sharedLists[sizeClass].exchange(nullptr);
  if (own.first == nullptr) own.first = divideChunk(sizeClass);
  if (own.first == nullptr) return nullptr;
  Block* block = takeFirst(own);
  if (threadState != ThreadState::running) provideForThreadEnd();
  return block;
}

}  // namespace

void* allocate(size_t size) noexcept {
  if (size > kLargest) return nullptr;
  const SizeClass sizeClass = kClassOfUnits[(size + kAlignment - 1) / kAlignment];
  FreeList& own = ownLists[sizeClass];
  return own.first != nullptr ? takeFirst(own) : refillAndTake(sizeClass);
}

bool release(void* address) noexcept {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - regionStart.load(std::memory_order_relaxed);
  if (offset >= kRegionSize) return false;
  const SizeClass sizeClass = classOfChunk[offset / kChunkSize];
  FreeList& own = ownLists[sizeClass];
  own.first = new (address) Block{own.first};
  if (++own.surplus >= kSurplus) share(sizeClass, kSurplus);
  if (threadState != ThreadState::running) provideForThreadEnd();
  return true;
}

}  // namespace kzig::small_blocks
