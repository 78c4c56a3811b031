#include "support/arena.h"

#include <algorithm>

namespace kzig {

namespace {
// Chunks double between these sizes: most arenas hold one small function, and a few hold a whole program.
constexpr size_t kFirstChunkSize = size_t{4} << 10;
constexpr size_t kLargestChunkSize = size_t{1} << 20;
}  // namespace

Arena::~Arena() {
  for (const std::byte* chunk : chunks_) delete[] chunk;
}

void* Arena::allocateInNewChunk(size_t size) {
  const size_t chunkSize = std::clamp(capacity_ * 2, kFirstChunkSize, kLargestChunkSize);
  // A large object gets a chunk of its own, which leaves the rest of the current one usable.
  if (size > chunkSize / 2) return chunks_.emplace_back(new std::byte[size]);

  chunk_ = chunks_.emplace_back(new std::byte[chunkSize]);
  capacity_ = chunkSize;
  used_ = size;
  return chunk_;
}

}  // namespace kzig
