/// LLVM's constructors touch most of the variables that start as zeros. This maps them in one step before
/// those run, rather than a page at each fault.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

#include "support/rounding.h"

// The linker defines these; see end(3).
extern "C" char edata, end;

namespace {

/// Lower numbers are the implementation's.
constexpr int kFirstPriority = 101;

[[gnu::constructor(kFirstPriority)]] void populateZeroedData() {
  const uintptr_t start = kzig::roundUp(reinterpret_cast<uintptr_t>(&edata), getpagesize());
  // Before Linux 5.14 this fails, and the faults do the work.
  madvise(reinterpret_cast<void*>(start), reinterpret_cast<uintptr_t>(&end) - start, MADV_POPULATE_WRITE);
}

}  // namespace
