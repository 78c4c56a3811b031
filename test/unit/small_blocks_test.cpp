#include "support/small_blocks.h"

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstdint>
#include <cstring>
#include <memory>
#include <set>
#include <span>
#include <thread>
#include <vector>

namespace kzig::small_blocks {
namespace {

std::vector<void*> allocateMany(size_t count, size_t size) {
  std::vector<void*> blocks(count);
  std::ranges::generate(blocks, [&] { return allocate(size); });
  return blocks;
}

void releaseAll(const std::vector<void*>& blocks) { std::ranges::for_each(blocks, release); }

TEST_CASE("blocks of every size are aligned, and do not overlap") {
  std::vector<std::span<uint8_t>> blocks;
  for (size_t size = 0; size <= kLargest; ++size) {
    blocks.emplace_back(static_cast<uint8_t*>(allocate(size)), size);
    REQUIRE(blocks.back().data() != nullptr);
    REQUIRE(reinterpret_cast<uintptr_t>(blocks.back().data()) % kAlignment == 0);
    std::ranges::fill(blocks.back(), static_cast<uint8_t>(size));
  }
  for (const std::span<uint8_t> block : blocks) {
    REQUIRE(std::ranges::count(block, static_cast<uint8_t>(block.size())) == std::ssize(block));
    REQUIRE(release(block.data()));
  }
}

TEST_CASE("large blocks and those of other allocators are left alone") {
  CHECK(allocate(kLargest + 1) == nullptr);
  CHECK_FALSE(release(nullptr));
  const auto foreign = std::make_unique<int>(7);
  CHECK_FALSE(release(foreign.get()));
  CHECK(*foreign == 7);
}

TEST_CASE("what one thread frees, the thread that made it takes again") {
  constexpr size_t kCount = 5000;
  std::set<void*> seen;
  for (int round = 0; round < 20; ++round) {
    const std::vector<void*> blocks = allocateMany(kCount, 100);
    seen.insert(blocks.begin(), blocks.end());
    std::jthread(releaseAll, blocks).join();
  }
  CHECK(seen.size() < 2 * kCount);
}

TEST_CASE("the free blocks of a thread that ends are not lost") {
  std::set<void*> seen;
  for (int round = 0; round < 200; ++round) {
    std::jthread([&] {
      void* block = allocate(3000);
      seen.insert(block);
      release(block);
    }).join();
  }
  CHECK(seen.size() < 10);
}

TEST_CASE("no block is given to two threads at once") {
  constexpr size_t kThreads = 4;
  constexpr size_t kSize = 48;
  std::vector<std::vector<void*>> held(kThreads);
  for (int round = 0; round < 30; ++round) {
    // Each thread frees what another made, and so has a surplus to share while the others refill.
    std::ranges::rotate(held, held.begin() + 1);
    std::vector<std::jthread> threads;
    for (std::vector<void*>& blocks : held) {
      threads.emplace_back([&blocks] {
        releaseAll(blocks);
        blocks = allocateMany(3000, kSize);
        for (void* block : blocks) std::memset(block, 0xff, kSize);
      });
    }
    threads.clear();
    std::set<void*> distinct;
    for (const std::vector<void*>& blocks : held) distinct.insert(blocks.begin(), blocks.end());
    REQUIRE(distinct.size() == kThreads * 3000);
  }
}

}  // namespace
}  // namespace kzig::small_blocks
