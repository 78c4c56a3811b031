#pragma once

/// Which lane holds which element of a matrix, from "Matrix Fragments" in the PTX ISA. That leaves the layout
/// for `wmma` open; here it is made of the tiles of `mma`, as on sm_80.

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/ptx/operation.h"

namespace kzig::sim::ptx {

inline constexpr uint32_t kWarpLanes = 32;

/// An `m` by `k` matrix times a `k` by `n` one.
struct Shape {
  uint32_t m = 0;
  uint32_t n = 0;
  uint32_t k = 0;
};

/// From a modifier such as `.m16n8k16`.
Shape takeShape(Operation& op);

/// The part of one matrix that each lane holds in its registers.
struct Fragment {
  enum class Role : uint8_t { left, right, sum };
  static constexpr uint32_t kMostRegisters = 8;

  struct Position {
    uint32_t row;
    uint32_t column;
  };

  Role role;
  Shape shape;
  const Type& type;

  uint32_t rows() const { return role == Role::right ? shape.k : shape.m; }
  uint32_t columns() const { return role == Role::left ? shape.k : shape.n; }
  uint32_t registerBits() const { return type.bits() == 64 ? 64 : 32; }
  uint32_t elementsInRegister() const { return registerBits() / type.bits(); }
  uint32_t elementCount() const { return rows() * columns() / kWarpLanes; }
  uint32_t registerCount() const { return elementCount() / elementsInRegister(); }
  /// Whether the layout covers this shape with this type.
  bool isValid() const;

  Position positionOf(uint32_t lane, uint32_t element) const;
};

/// The registers that an operand lists for a fragment. `wmma` lists 8 for any input of f16, in which the
/// elements repeat.
std::vector<Operand> registersOf(Operation& op, size_t index, const Fragment& fragment);

/// Waits for all 32 lanes at this site, and fails if the warp has fewer.
const Exchange& meetWholeWarp(Group& group, Site site, Word value);

/// `wmma.load` and `wmma.store`.
void moveFragment(Operation& op, bool isLoad);

}  // namespace kzig::sim::ptx
