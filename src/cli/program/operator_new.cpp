/// `new` takes small blocks from our own allocator. The standard
/// defines its other forms by these.

#include <cstdlib>
#include <new>

#include "support/small_blocks.h"

// The sanitizers must see each allocation.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

namespace small_blocks = kzig::small_blocks;

namespace {

[[gnu::cold]] void handleLackOfMemory() {
  const std::new_handler handler = std::get_new_handler();
  if (handler == nullptr) throw std::bad_alloc();
  handler();
}

void release(void* block) noexcept {
  if (!small_blocks::release(block)) std::free(block);
}

}  // namespace

void* operator new(size_t size) {
  if (void* block = small_blocks::allocate(size)) return block;
  while (true) {
    if (void* block = std::malloc(size)) return block;
    handleLackOfMemory();
  }
}

void* operator new(size_t size, std::align_val_t alignment) {
  if (static_cast<size_t>(alignment) <= small_blocks::kAlignment) return operator new(size);
  void* block = nullptr;
  while (posix_memalign(&block, static_cast<size_t>(alignment), size) != 0) handleLackOfMemory();
  return block;
}

void operator delete(void* block) noexcept { release(block); }
void operator delete(void* block, size_t /*size*/) noexcept { release(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { release(block); }
void operator delete(void* block, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  release(block);
}

#endif
