#pragma once

/// Operations that other parts of Sema build on. Each folds known operands, and otherwise emits.

#include "sema/core/block.h"

namespace kzig::sema {

/// `op` is one of AIR's six comparisons. The operands have one type, which that instruction takes (or, if
/// both are known, any type that `==` takes). Gives a bool, or a vector of them.
air::Ref compare(Block& block, air::Op op, air::Ref lhs, air::Ref rhs);

/// An operation that cannot fail, on operands of one type: wrapping or saturating arithmetic, `add`, `sub` or
/// `mul` of floats, `bit_and`, `bit_or`, `bit_xor`, `min` or `max`.
air::Ref combine(Block& block, air::Op op, air::Ref lhs, air::Ref rhs);

/// `lhs + rhs` as a program would have it, with peer types, errors and safety checks.
air::Ref add(Block& block, const Operand& lhs, const Operand& rhs);

/// Of a bool or a vector of them.
air::Ref logicalNot(Block& block, air::Ref operand);

/// Between integer types or vectors of them, keeping the low bits. There is no check.
air::Ref resizeInt(Block& block, air::Ref operand, Type type);

/// Keeps the logical bits, between types that `@bitCast` takes and that have as many. There is no check.
air::Ref bitCast(Block& block, air::Ref operand, Type type);

/// The value of `type` that the bits of `host`, an integer or packed value, hold from `offset` upwards.
air::Ref extractBits(Block& block, air::Ref host, uint64_t offset, Type type);

/// `host` with those bits replaced by `value`. If `host` is undefined, its other bits become 0.
air::Ref insertBits(Block& block, air::Ref host, uint64_t offset, air::Ref value);

}  // namespace kzig::sema
