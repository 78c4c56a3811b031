#pragma once

/// Where a module's variables lie, for the checks and for messages.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kzig::sim {

struct Variable {
  /// As a message would call it, such as `'k.tile'`.
  std::string name;
  /// An offset, if in shared memory.
  uint64_t address = 0;
  uint64_t size = 0;

  bool holds(uint64_t byte) const { return byte - address < size; }
  /// Such as `byte -4 of 'k.tile', which has 256 bytes`.
  std::string describe(uint64_t byte) const;
};

/// A symbol of the module, as messages call it.
std::string quotedSourceName(std::string_view symbol);

/// What CUDA and HIP give `extern __shared__` arrays.
inline constexpr uint32_t kDynamicSharedAlignment = 16;

struct SharedLayout {
  /// In order of address. In a launch, the last is the dynamic part, if that is used.
  std::vector<Variable> variables;
  /// What the others would take on a chip, where they have no gaps between them.
  uint32_t staticSize = 0;
  bool hasDynamicPart = false;

  uint64_t extent() const { return variables.empty() ? 0 : variables.back().address + variables.back().size; }
  /// It has no size until a launch gives it one.
  void addDynamicPart(uint64_t offset);
  /// Relates the byte to the nearest variable.
  std::string describe(uint64_t offset) const;
};

}  // namespace kzig::sim
