#include "cli/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#include "support/huge_pages.h"
#include "support/rounding.h"

namespace kzig::cli {
namespace {

/// So much of the heap gets huge pages. It costs only addresses until it is used.
constexpr int kReserve = 256 << 20;
/// The most that glibc accepts. A larger block gets a mapping of its own.
constexpr int kLargestBlockInHeap = 32 << 20;
/// What glibc adds by default each time that it grows the heap.
constexpr int kDefaultPadding = 128 << 10;

/// Takes up the surplus of small pages before the first huge one, and is never touched.
void* volatile filler = nullptr;

}  // namespace

void preferHugePagesForHeap() {
  // glibc has this as the tunable `malloc.hugetlb`, but only the environment can set that.
  mallopt(M_MMAP_THRESHOLD, kLargestBlockInHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * kReserve);
  mallopt(M_TOP_PAD, kReserve);
  constexpr size_t kMoreThanIsFree = size_t{2} * kDefaultPadding;
  const auto oldEnd = reinterpret_cast<uintptr_t>(sbrk(0));
  filler = std::malloc(kMoreThanIsFree);
  mallopt(M_TOP_PAD, kDefaultPadding);

  // The heap has not grown if a limit forbids that, or if another allocator stands in for glibc's.
  const auto start = reinterpret_cast<uintptr_t>(filler);
  const auto end = reinterpret_cast<uintptr_t>(sbrk(0));
  if (start == 0 || end < oldEnd + kReserve) return;
  const uintptr_t firstHugePage = roundUp(start + kMoreThanIsFree + 1 + kBytesOnSmallPages, kHugePageSize);
  if (madvise(reinterpret_cast<void*>(firstHugePage), end - firstHugePage, MADV_HUGEPAGE) != 0) return;
  filler = std::realloc(filler, firstHugePage - kBytesOnSmallPages - start);
}

}  // namespace kzig::cli
