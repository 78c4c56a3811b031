#pragma once

/// What the operators and the builtins on numbers share. arithmetic.h has what the rest of Sema uses.

#include <cstdint>
#include <string_view>
#include <vector>

#include "sema/core/block.h"
#include "sema/ops/lanes.h"

namespace kzig::sema {

/// The two sides of an operation.
struct Operands {
  Operand lhs;
  Operand rhs;

  bool areKnown() const { return lhs.value() && rhs.value(); }
  bool hasUndefinedSide() const { return isKnownUndefined(lhs.ref) || isKnownUndefined(rhs.ref); }
};

Operands operandsOf(const Block& block, const zir::Binary& inst);
/// Evaluates a builtin's two arguments, with no result type.
Operands operandsOf(Block& block, const zir::Builtin& inst);

/// The sides must be scalars, or have as many lanes.
Type peerTypeOf(Block& block, const Operands& operands);
Operands coerce(Block& block, const Operands& operands, Type type);

/// Both sides, coerced to their peer type.
inline Operands unify(Block& block, const Operands& operands) {
  if (operands.lhs.type() == operands.rhs.type()) return operands;
  return coerce(block, operands, peerTypeOf(block, operands));
}

/// An error at compile time, which blames the first side that is not known.
void requireRuntime(const Block& block, const Operands& operands);

/// The field of `std.lang.Type` that describes the type.
std::string_view kindName(Type type);

/// `written` are the operands before `unify`.
[[noreturn]] void failInvalidOperands(const Block& block, const Operands& written);

/// The most bits that an operation may give a `comptime_int`, or that a known `@bitCast` may move.
inline constexpr uint64_t kMaxKnownBits = uint64_t{1} << 26;
void checkKnownBits(const Block& block, const BigInt& bits);

/// An exact result as a value of a scalar integer type; an error if it does not fit.
Value exactInteger(const Block& block, Type type, const BigInt& result, Lane lane);

/// The integers from `low` to `high`.
struct IntRange {
  BigInt low;
  BigInt high;

  /// Of a scalar type with a width.
  static IntRange of(Type type);
  IntRange unite(const IntRange& other) const;
  /// The narrowest type that holds them all.
  Type narrowestType(Pool& pool) const;
};

/// `a` where the condition is true and `b` elsewhere; lane by lane if the condition is a vector.
air::Ref choose(Block& block, air::Ref condition, air::Ref a, air::Ref b);

/// Combines the lanes of a vector that has some, from first to last.
air::Ref reduce(Block& block, air::Reduction reduction, air::Ref vector);

/// Whether a scalar integer is one of the values, which fit its type.
air::Ref isOneOf(Block& block, air::Ref operand, std::vector<BigInt> values);

/// `op` is `shl` or `shr`, and `count` is less than the width.
air::Ref shiftBy(Block& block, air::Op op, air::Ref operand, uint64_t count);

/// A function of a float, or of a vector of them.
air::Ref applyFloatFunction(Block& block, FloatFunction function, air::Ref operand);

/// Whether the lanes are floats whose every operation is a call of a routine, as `f128` is on a GPU.
bool isSoftFloat(const Block& block, Type type);

/// A `u1` for each bool.
air::Ref intFromBool(Block& block, air::Ref operand);

/// What the builtins that report overflow give. `overflowed` has a bool for each lane.
air::Ref overflowTuple(Block& block, air::Ref wrapped, air::Ref overflowed);

/// The result of `+` or `-` if it is pointer arithmetic, or else nothing. Any other `op` on a pointer that
/// has arithmetic is an error.
air::Ref pointerArithmetic(Block& block, zir::Op op, const Operands& operands);

}  // namespace kzig::sema
