#pragma once

#include <cstdint>
#include <string_view>

namespace kzig {

/// xxHash's XXH3 of the bytes.
uint64_t hashBytes(std::string_view bytes);

/// Folds one word into a running hash.
constexpr uint64_t hashMix(uint64_t hash, uint64_t word) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const uint64_t product = (hash ^ word) * kGoldenRatio;
  return product ^ (product >> 32);
}

}  // namespace kzig
