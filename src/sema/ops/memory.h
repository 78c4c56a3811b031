#pragma once

/// Reading, writing and pointing, at compile time where that can be done and else at run time.

#include "sema/core/block.h"

namespace kzig::sema {

/// Through a single-item or C pointer, which may point into a packed value or vector.
air::Ref load(Block& block, const Operand& pointer);

/// Coerces the value and writes it. An error if the pointer is const.
void store(Block& block, const Operand& pointer, const Operand& value);

/// The value that a result is or holds.
inline Operand read(Block& block, Result result, Location where) {
  return {result.isPlace() ? load(block, {result.ref(), where}) : result.ref(), where};
}

/// The pointer to a place, or a const pointer to a copy of a value.
Operand addressOf(Block& block, Result result, Location where);

/// A pointer to `Type::part(index)` of what a single-item pointer points to, or to a field of a packed type,
/// with the attributes that it inherits. It does not check that the part is the active one.
air::Ref partPointer(Block& block, const Operand& pointer, uint64_t index);

/// A single-item pointer to element `index`, a `usize`, of a many-item or C pointer, a slice, or a pointer to
/// an array. There is no bounds check.
air::Ref elementPointer(Block& block, const Operand& sequence, air::Ref index);

/// Element `index` of one of those, or of an array, vector or tuple. There is no bounds check.
air::Ref elementValue(Block& block, const Operand& sequence, air::Ref index);

/// The `usize` length of an array, vector, tuple or slice, or of one that a single-item pointer points to.
/// Nothing for any other type.
air::Ref lengthOf(Block& block, const Operand& sequence);

/// `base.name`.
Result member(Block& block, Result base, Name name, zir::Access access, Location where);

}  // namespace kzig::sema
