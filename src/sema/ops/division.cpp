/// Quotients and remainders. AIR divides only towards zero; the other roundings are corrections of that.

#include <optional>

#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/handlers.h"
#include "sema/core/safety.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/operators.h"
#include "support/bug.h"
#include "support/lookup.h"

namespace kzig::sema {
namespace {

using air::Op;

/// `plain` is `/`, which truncates integers but not floats.
enum class Division : uint8_t { plain, exact, trunc, floor, ceil, rem, mod };

Division divisionOf(zir::Op op) {
  return lookUp<Division>(op, {
                                  {zir::Op::div_exact, Division::exact},
                                  {zir::Op::div_trunc, Division::trunc},
                                  {zir::Op::div_floor, Division::floor},
                                  {zir::Op::div_ceil, Division::ceil},
                                  {zir::Op::rem, Division::rem},
                                  {zir::Op::mod, Division::mod},
                              });
}

bool givesRemainder(Division division) { return division == Division::rem || division == Division::mod; }

/// What is applied to a quotient of floats.
std::optional<FloatFunction> roundingOf(Division division) {
  switch (division) {
    case Division::trunc: return FloatFunction::trunc;
    case Division::floor: return FloatFunction::floor;
    case Division::ceil: return FloatFunction::ceil;
    default: return std::nullopt;
  }
}

/// Whether dividing by zero is illegal, as opposed to giving an infinity or a NaN.
bool forbidsZero(const Block& block, Division division, Type scalar) {
  if (scalar.isAnyInt() || division == Division::exact || block.isFastMath) return true;
  return scalar.is(TypeKind::comptime_float) && !givesRemainder(division);
}

[[noreturn]] void failInexact(const Block& block) {
  fail(block, block.here(), "exact division produced remainder");
}

// ---- At compile time

BigInt divideInts(const Block& block, Division division, const BigInt& a, const BigInt& b) {
  if (division == Division::exact && !a.rem(b).isZero()) failInexact(block);
  switch (division) {
    case Division::floor: return a.divFloor(b);
    case Division::ceil: return a.divCeil(b);
    case Division::rem: return a.rem(b);
    case Division::mod: return a.mod(b);
    default: return a.divTrunc(b);
  }
}

Float divideFloats(const Block& block, Division division, Float a, Float b, FloatFormat format) {
  if (division == Division::rem) return a.rem(b, format);
  if (division == Division::mod) return a.mod(b, format);
  const Float quotient = a.div(b, format);
  if (division == Division::exact && !a.rem(b, format).isZero()) failInexact(block);
  const std::optional<FloatFunction> rounding = roundingOf(division);
  return rounding ? Float::apply(*rounding, quotient, format) : quotient;
}

Value divideKnown(const Block& block, Division division, Value lhs, Value rhs) {
  Pool& pool = block.pool;
  const Type scalar = lhs.type().scalar();
  const auto ofInts = [&](Lane lane, Value a, Value b) {
    return exactInteger(block, scalar, divideInts(block, division, a.toInt(), b.toInt()), lane);
  };
  const auto ofFloats = [&](Value a, Value b) {
    return pool.floating(scalar,
                         divideFloats(block, division, a.toFloat(), b.toFloat(), scalar.floatFormat()));
  };
  return scalar.isAnyInt() ? mapLanes(pool, lhs.type(), ofInts, lhs, rhs)
                           : foldLanes(pool, lhs.type(), ofFloats, lhs, rhs);
}

// ---- At run time

air::Ref compareWith(Block& block, Op op, air::Ref operand, const BigInt& number) {
  return compare(block, op, operand, numberOf(block.pool, operand.type(), number));
}

air::Ref emitFloatDivision(Block& block, Division division, air::Ref lhs, air::Ref rhs) {
  const Type type = lhs.type();
  if (givesRemainder(division)) {
    const air::Ref remainder = emit(block, Op::rem, type, {lhs, rhs});
    if (division == Division::rem) return remainder;
    const air::Ref raised = emit(block, Op::rem, type, {combine(block, Op::add, remainder, rhs), rhs});
    return choose(block, compareWith(block, Op::cmp_lt, lhs, 0), raised, remainder);
  }
  const air::Ref quotient = emit(block, Op::div, type, {lhs, rhs});
  if (division == Division::exact && block.isSafe()) {
    const air::Ref whole = applyFloatFunction(block, FloatFunction::trunc, quotient);
    check(block, compare(block, Op::cmp_eq, whole, quotient), Panic::exact_division_remainder);
  }
  const std::optional<FloatFunction> rounding = roundingOf(division);
  return rounding ? applyFloatFunction(block, *rounding, quotient) : quotient;
}

/// Whether each lane is the one signed division that overflows, of the least number by -1. Nothing if a known
/// operand rules that out.
air::Ref quotientOverflows(Block& block, air::Ref lhs, air::Ref rhs) {
  const Type scalar = lhs.type().scalar();
  if (!scalar.isSigned()) return {};
  const BigInt least = IntRange::of(scalar).low;
  if (allLanes(block.pool, lhs, [&](Value lane) { return lane.toInt() != least; })) return {};
  if (allLanes(block.pool, rhs, [](Value lane) { return lane.toInt() != -1; })) return {};
  const air::Ref isLeast = compareWith(block, Op::cmp_eq, lhs, least);
  return combine(block, Op::bit_and, isLeast, compareWith(block, Op::cmp_eq, rhs, -1));
}

/// Whether truncating left a remainder, and the exact quotient is negative (or else, positive).
air::Ref needsCorrection(Block& block, air::Ref remainder, air::Ref divisor, bool isNegative) {
  const auto isPositive = [](Value lane) { return lane.toInt() > 0; };
  if (!divisor.type().scalar().isSigned() || allLanes(block.pool, divisor, isPositive)) {
    return compareWith(block, isNegative ? Op::cmp_lt : Op::cmp_gt, remainder, 0);
  }
  const air::Ref signs = combine(block, Op::bit_xor, remainder, divisor);
  const air::Ref hasSign = compareWith(block, isNegative ? Op::cmp_lt : Op::cmp_ge, signs, 0);
  return combine(block, Op::bit_and, hasSign, compareWith(block, Op::cmp_ne, remainder, 0));
}

/// `@divFloor` and `@mod` by a known power of two, which are a shift and a mask. Nothing for anything else.
air::Ref emitPowerOfTwoDivision(Block& block, Division division, air::Ref lhs, air::Ref rhs) {
  const Value lane = rhs.value() ? uniformLane(block.pool, rhs.value()) : Value();
  if (!lane || (division != Division::floor && division != Division::mod)) return {};
  const BigInt divisor = lane.toInt();
  const BigInt mask = divisor - 1;
  if (divisor.isNegative() || !(divisor & mask).isZero()) return {};
  if (division == Division::floor) return shiftBy(block, Op::shr, lhs, mask.bitsNeeded(false));
  return combine(block, Op::bit_and, lhs, numberOf(block.pool, lhs.type(), mask));
}

air::Ref emitRoundedDivision(Block& block, Division division, air::Ref lhs, air::Ref rhs) {
  if (const air::Ref result = emitPowerOfTwoDivision(block, division, lhs, rhs)) return result;
  const Type type = lhs.type();
  const air::Ref remainder = emit(block, Op::rem, type, {lhs, rhs});
  const air::Ref isOff = needsCorrection(block, remainder, rhs, division != Division::ceil);
  if (division == Division::mod)
    return choose(block, isOff, combine(block, Op::add_wrap, remainder, rhs), remainder);

  const air::Ref quotient = emit(block, Op::div, type, {lhs, rhs});
  const Op step = division == Division::floor ? Op::sub_wrap : Op::add_wrap;
  return choose(block, isOff, combine(block, step, quotient, numberOf(block.pool, type, 1)), quotient);
}

air::Ref emitIntDivision(Block& block, Division division, air::Ref lhs, air::Ref rhs) {
  const Type type = lhs.type();
  if (const air::Ref overflows = block.isSafe() ? quotientOverflows(block, lhs, rhs) : air::Ref()) {
    if (givesRemainder(division)) {
      // The remainder is 0, but processors fault on the quotient.
      lhs = choose(block, overflows, numberOf(block.pool, type, 0), lhs);
    } else {
      check(block, logicalNot(block, overflows), Panic::integer_overflow);
    }
  }
  if (division == Division::exact) {
    if (block.isSafe()) {
      const air::Ref remainder = emit(block, Op::rem, type, {lhs, rhs});
      check(block, compareWith(block, Op::cmp_eq, remainder, 0), Panic::exact_division_remainder);
    }
    return emit(block, Op::div_exact, type, {lhs, rhs});
  }
  const bool roundsDown = division == Division::floor || division == Division::mod;
  if (division == Division::ceil || (roundsDown && type.scalar().isSigned())) {
    return emitRoundedDivision(block, division, lhs, rhs);
  }
  return emit(block, givesRemainder(division) ? Op::rem : Op::div, type, {lhs, rhs});
}

// ---- Rules

Operands unifyNumbers(Block& block, const Operands& written) {
  const Operands operands = unify(block, written);
  if (!operands.lhs.type().scalar().isNumber()) failInvalidOperands(block, written);
  return operands;
}

void rejectIllegalOperands(const Block& block, const Operands& operands) {
  rejectUndefinedLanes(block, operands.lhs);
  rejectUndefinedLanes(block, operands.rhs);
  if (operands.rhs.value() &&
      !allLanes(block.pool, operands.rhs.ref, [](Value lane) { return !isZero(lane); })) {
    fail(block, operands.rhs.location, "division by zero here causes illegal behavior");
  }
}

air::Ref divide(Block& block, Division division, const Operands& operands) {
  const Type type = operands.lhs.type();
  const bool isStrict = forbidsZero(block, division, type.scalar());
  if (isStrict) rejectIllegalOperands(block, operands);
  if (operands.hasUndefinedSide()) return block.pool.undefined(type);
  if (operands.areKnown()) return divideKnown(block, division, operands.lhs.value(), operands.rhs.value());

  requireRuntime(block, operands);
  const air::Ref lhs = operands.lhs.ref;
  const air::Ref rhs = operands.rhs.ref;
  if (isStrict && block.isSafe() && !rhs.value()) {
    check(block, compareWith(block, Op::cmp_ne, rhs, 0), Panic::divide_by_zero);
  }
  return type.scalar().isInt() ? emitIntDivision(block, division, lhs, rhs)
                               : emitFloatDivision(block, division, lhs, rhs);
}

/// `/` is refused wherever readers could disagree about how it rounds.
air::Ref divideWithOperator(Block& block, const Operands& written) {
  const Type lhs = written.lhs.type();
  const Type rhs = written.rhs.type();
  const Operands operands = unifyNumbers(block, written);
  const Type type = operands.lhs.type();
  if (type.isSigned() && !operands.areKnown()) {
    rejectIllegalOperands(block, operands);
    fail(block, block.here(),
         "division with '{}' and '{}': signed integers must use @divTrunc, @divFloor, @divCeil, or @divExact",
         lhs, rhs);
  }
  const air::Ref quotient = divide(block, Division::plain, operands);
  if (type.is(TypeKind::comptime_float) && (lhs.isAnyInt() || rhs.isAnyInt())) {
    const Value remainder = divideKnown(block, Division::rem, operands.lhs.value(), operands.rhs.value());
    if (!isZero(remainder)) {
      fail(block, block.here(),
           "ambiguous coercion of division operands '{}' and '{}'; non-zero remainder '{}'", lhs, rhs,
           remainder);
    }
  }
  return quotient;
}

bool mayBeNegative(Pool& pool, const Operand& operand) {
  const Type scalar = operand.type().scalar();
  if (scalar.isInt() && !scalar.isSigned()) return false;
  return !scalar.isNumber() || !allLanes(pool, operand.ref, [&](Value lane) {
    return scalar.isAnyInt() ? !lane.toInt().isNegative() : !(lane.toFloat() < Float());
  });
}

/// `%` is refused unless `@rem` and `@mod` are sure to agree.
air::Ref remainderWithOperator(Block& block, const Operands& written) {
  const Operands operands = unifyNumbers(block, written);
  const air::Ref remainder = operands.areKnown() ? divide(block, Division::rem, operands) : air::Ref();
  if (remainder && isKnownZero(block.pool, remainder)) return remainder;
  for (const Operand& operand : {written.lhs, written.rhs}) {
    if (!mayBeNegative(block.pool, operand)) continue;
    fail(block, operand.location,
         "remainder division with '{}' and '{}': signed integers and floats must use @rem or @mod",
         written.lhs.type(), written.rhs.type());
  }
  return remainder ? remainder : divide(block, Division::rem, operands);
}

}  // namespace

Result analyzeDivision(Block& block, const zir::Binary& inst) {
  const Operands written = operandsOf(block, inst);
  if (const air::Ref result = pointerArithmetic(block, block.op(), written)) return result;
  return block.op() == zir::Op::div ? divideWithOperator(block, written)
                                    : remainderWithOperator(block, written);
}

Result analyzeDivisionBuiltin(Block& block, const zir::Builtin& inst) {
  return divide(block, divisionOf(block.op()), unifyNumbers(block, operandsOf(block, inst)));
}

}  // namespace kzig::sema
