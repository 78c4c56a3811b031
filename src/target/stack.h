#pragma once

/// The stack of an item on a GPU.

#include <cstdint>
#include <map>
#include <string>

#include "target/target.h"

namespace kzig {

/// The least that a kernel with recursion gets, unless the launch says otherwise.
inline constexpr uint32_t kDefaultStackBytes = 16 << 10;

/// What one kernel takes.
struct StackNeed {
  /// Along its deepest chain of calls, on which recursion counts as one call.
  uint64_t bytes = 0;
  /// False if it has recursion, or calls what the module does not define.
  bool isBounded = true;
};

/// By the kernel's name.
using StackNeeds = std::map<std::string, StackNeed, std::less<>>;

/// The most that the chip can give an item.
uint32_t stackLimitOf(const Target& target);

/// What a launch gives if it is told nothing.
uint32_t defaultStackFor(const StackNeed& need, const Target& target);

}  // namespace kzig
