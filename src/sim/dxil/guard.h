#pragma once

/// Keeps each access of a running shader within its binding or array.

#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "sim/emitter.h"
#include "sim/services.h"

namespace kzig::sim::dxil {

/// What is known of a `Site`.
struct SiteFacts {
  /// Of the shader.
  IrValue instruction = nullptr;

  // The rest are of an access.
  /// The number of its binding. The shader's arrays follow the bindings.
  uint32_t memory = 0;
  uint32_t bytes = 0;
  uint32_t alignment = 1;
};

/// There is one for each launch.
class Guard {
 public:
  Guard(std::span<const SiteFacts> sites, std::vector<Variable> memories)
      : sites_(sites), memories_(std::move(memories)) {}

  /// A service that ends the item unless the site's access may be at this offset.
  static void check(Group& group, Site site, Word guard, Word offset);

 private:
  /// Words for an `ItemFault`.
  const char* describe(const SiteFacts& access, uint64_t offset);

  std::span<const SiteFacts> sites_;
  /// Each has the address 0.
  std::vector<Variable> memories_;
  std::mutex mutex_;
  std::deque<std::string> deeds_;
};

/// A translated shader has one parameter, an array of words: the address of the `Guard`, and then the address
/// and the size of each binding.
constexpr size_t addressWordOf(uint32_t binding) { return 1 + 2 * size_t{binding}; }
constexpr size_t sizeWordOf(uint32_t binding) { return addressWordOf(binding) + 1; }

}  // namespace kzig::sim::dxil
