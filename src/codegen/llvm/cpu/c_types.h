#pragma once

/// The questions that the C calling conventions of all CPUs ask of a type, and the answers that they give.

#include <cstdint>
#include <optional>
#include <vector>

#include "codegen/llvm/frame.h"

namespace kzig::codegen {

/// Whether C has the type as an integer, pointer or float, which LLVM then knows how to pass. A float that
/// the target lacks counts as a struct of integers.
bool isCScalar(const Unit& unit, Type type);

/// Whether LLVM has the vector with the very bytes that it has in memory.
bool isPlainVector(Unit& unit, Type type);

/// Of a C scalar or plain vector. An integer of fewer than `promotedBits` is extended to that.
Passing passScalar(Unit& unit, Type type, uint32_t promotedBits = 0);

/// The bytes as one integer of `wordSize` bytes, or an array of as many as cover them.
Passing passWords(const Unit& unit, Type type, uint32_t wordSize);

Passing passAddress(const Unit& unit, Type type, Passing::Kind kind);

/// The scalars and vectors in a type, at any depth, in the order of its fields.
struct Members {
  std::vector<Part> parts;
  /// Some of `parts` overlap.
  bool hasUnion = false;
};
/// The type must be small: every element of an array is listed.
Members membersOf(Type type);

/// For a struct, union or array that is 1 to 4 equal floats or short vectors and nothing else, those as an
/// LLVM array. Arm calls it a homogeneous aggregate.
IrType homogeneousArray(Unit& unit, Type type);

/// How arguments for `...` lie in memory.
struct VariadicSlot {
  /// Each takes a multiple of this.
  uint32_t size;
  uint32_t alignment;
  /// It holds the argument's address.
  bool isIndirect = false;
};

/// Copies the argument that the pointer at `cursor` points to, and moves that pointer on.
void takeFromSlot(Frame& frame, const Place& cursor, const VariadicSlot& slot, Type type,
                  const Place& result);

}  // namespace kzig::codegen
