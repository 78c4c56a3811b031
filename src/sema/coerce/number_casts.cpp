/// Conversions between integers, floats and bools.

#include "sema/coerce/coerce.h"
#include "sema/coerce/conversions.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/operators.h"

namespace kzig::sema {
namespace {

using air::Op;

/// The result type and operand of a builtin that converts.
struct Cast {
  Type type;
  Operand operand;
};

Cast evaluateCast(Block& block, const zir::Builtin& inst) {
  return {castResultType(block, inst.resultType), evaluate(block, inst.arguments[0])};
}

void checkIntLanes(const Block& block, Type type, Location where) {
  if (!type.scalar().isAnyInt()) fail(block, where, "expected integer or vector, found '{}'", type);
}

bool hasWidth(Type type) { return type.scalar().isInt() || type.scalar().isFloat(); }

/// Before converting an operand that is not known, between integers or between floats.
void requireRuntimeCast(const Block& block, const Cast& cast) {
  if (!hasWidth(cast.type))
    fail(block, cast.operand.location, "unable to cast runtime value to '{}'", cast.type);
  requireRuntime(block, cast.operand.location);
}

/// The same from an integer to a float, or the reverse.
void requireRuntimeConversion(const Block& block, const Operand& operand, Type type) {
  if (!hasWidth(type)) {
    Error(block, operand.location, "unable to resolve comptime value")
        .note(operand.location, "value casted to '{}' must be comptime-known", type)
        .raise();
  }
  requireRuntime(block, operand.location);
}

/// From known integers or floats.
Value toFloats(Pool& pool, Value value, Type type) {
  const Type scalar = type.scalar();
  const auto compute = [&](Value lane) {
    if (lane.kind() == ValueKind::integer) return numberOf(pool, scalar, lane.toInt());
    return pool.floating(scalar, lane.toFloat().convert(scalar.floatFormat()));
  };
  return foldLanes(pool, type, compute, value);
}

Value roundKnown(const Block& block, FloatFunction rounding, Value number, Type type, Location where) {
  std::optional<BigInt> whole;
  if (number.kind() == ValueKind::integer) {
    whole = number.toInt();
  } else {
    whole = Float::apply(rounding, number.toFloat(), FloatFormat::f128).toInt();
  }
  if (!whole) {
    fail(block, where, "float value {} cannot be stored in integer type '{}'",
         number.toFloat().isNan() ? "NaN" : "Inf", type);
  }
  if (type.isInt() && !whole->fits(type.bits(), type.isSigned())) {
    fail(block, where, "float value '{}' cannot be stored in integer type '{}'", number, type);
  }
  return block.pool.integer(type, *whole);
}

/// Whether each float, without its fraction, is a value of the scalar type `integer`. A NaN is not.
air::Ref integerPartFits(Block& block, air::Ref operand, Type integer) {
  const Type type = operand.type();
  const IntRange range = IntRange::of(integer);
  // The bound above is a power of two, so it is exact or infinite. The one below may round into the range.
  const bool roundsInward = Float::fromInt(range.low - 1, type.scalar().floatFormat()) == range.low;
  const air::Ref isAbove = compare(block, roundsInward ? Op::cmp_ge : Op::cmp_gt, operand,
                                   numberOf(block.pool, type, range.low - 1));
  const air::Ref isBelow = compare(block, Op::cmp_lt, operand, numberOf(block.pool, type, range.high + 1));
  return combine(block, Op::bit_and, isAbove, isBelow);
}

}  // namespace

void checkCastShape(const Block& block, Type type, const Operand& operand) {
  checkSameShape(block, operand.location, type, block.here(), operand.type(), operand.location);
}

air::Ref resizeInt(Block& block, air::Ref operand, Type type) {
  if (operand.type() == type) return operand;
  if (!operand.value()) return emit(block, Op::int_cast, type, {operand});
  const auto compute = [&](Value lane) { return numberOf(block.pool, type.scalar(), lane.toInt()); };
  return foldLanes(block.pool, type, compute, operand.value());
}

air::Ref narrowInt(Block& block, air::Ref operand, Type type, Panic panic) {
  if (block.isSafe()) {
    const IntRange from = IntRange::of(operand.type().scalar());
    const IntRange to = IntRange::of(type.scalar());
    air::Ref fits;
    const auto require = [&](Op op, const BigInt& bound) {
      const air::Ref isWithin = compare(block, op, operand, numberOf(block.pool, operand.type(), bound));
      fits = fits ? combine(block, Op::bit_and, fits, isWithin) : isWithin;
    };
    if (from.low < to.low) require(Op::cmp_ge, to.low);
    if (from.high > to.high) require(Op::cmp_le, to.high);
    if (fits) check(block, fits, panic);
  }
  return resizeInt(block, operand, type);
}

air::Ref roundToInt(Block& block, FloatFunction rounding, const Operand& operand, Type type) {
  rejectUndefinedLanes(block, operand);
  if (const Value known = operand.value()) {
    const auto compute = [&](Lane, Value lane) {
      return roundKnown(block, rounding, lane, type.scalar(), operand.location);
    };
    return mapLanes(block.pool, type, compute, known);
  }
  requireRuntimeConversion(block, operand, type);
  const air::Ref rounded =
      rounding == FloatFunction::trunc ? operand.ref : applyFloatFunction(block, rounding, operand.ref);
  if (block.isSafe())
    check(block, integerPartFits(block, rounded, type.scalar()), Panic::integer_part_out_of_bounds);
  return emit(block, Op::int_from_float, type, {rounded});
}

air::Ref intFromBool(Block& block, air::Ref operand) {
  const Type type = block.pool.withScalar(operand.type(), block.pool.u1);
  return operand.value() ? resizeInt(block, operand, type) : bitCast(block, operand, type);
}

Result analyzeIntCast(Block& block, const zir::Builtin& inst) {
  const Cast cast = evaluateCast(block, inst);
  const Operand& operand = cast.operand;
  checkIntLanes(block, cast.type, block.here());
  checkIntLanes(block, operand.type(), operand.location);
  checkCastShape(block, cast.type, operand);
  if (!operand.value()) {
    requireRuntimeCast(block, cast);
    return narrowInt(block, operand.ref, cast.type, Panic::integer_out_of_bounds);
  }
  const auto compute = [&](Value lane) {
    return coerce(block, operand.with(lane), cast.type.scalar()).value();
  };
  return foldLanes(block.pool, cast.type, compute, operand.value());
}

Result analyzeTruncate(Block& block, const zir::Builtin& inst) {
  const auto [type, operand] = evaluateCast(block, inst);
  const Type from = operand.type();
  checkIntLanes(block, type, block.here());
  checkIntLanes(block, from, operand.location);
  const bool hasSameShape =
      type.isVector() == from.isVector() && (!type.isVector() || type.length() == from.length());
  if (!hasSameShape || !hasWidth(type)) return coerce(block, operand, type);

  const Type scalar = type.scalar();
  if (hasWidth(from) && scalar.bits() != 0 && scalar.isSigned() != from.scalar().isSigned()) {
    fail(block, operand.location, "expected {} integer type, found '{}'",
         scalar.isSigned() ? "signed" : "unsigned", from);
  }
  if (scalar.bits() == 0) return numberOf(block.pool, type, 0);
  if (!operand.value()) requireRuntime(block, operand.location);
  return resizeInt(block, operand.ref, type);
}

Result analyzeFloatCast(Block& block, const zir::Builtin& inst) {
  const Cast cast = evaluateCast(block, inst);
  const Operand& operand = cast.operand;
  const Type from = operand.type();
  checkCastShape(block, cast.type, operand);
  if (!cast.type.scalar().isAnyFloat())
    fail(block, block.here(), "expected float or vector type, found '{}'", cast.type);
  if (!from.scalar().isAnyFloat() && !from.is(TypeKind::comptime_int)) {
    fail(block, operand.location, "expected float or vector type, found '{}'", from);
  }
  if (from == cast.type) return operand;
  if (operand.value()) return toFloats(block.pool, operand.value(), cast.type);
  requireRuntimeCast(block, cast);
  return emit(block, Op::float_cast, cast.type, {operand.ref});
}

Result analyzeIntFromFloat(Block& block, const zir::Builtin& inst) {
  const auto [type, operand] = evaluateCast(block, inst);
  const Type from = operand.type().scalar();
  checkCastShape(block, type, operand);
  if (!type.scalar().isAnyInt())
    fail(block, block.here(), "expected integer result type, found '{}'", type.scalar());
  if (!from.isAnyFloat() && !from.is(TypeKind::comptime_int)) {
    fail(block, operand.location, "expected float type, found '{}'", from);
  }
  return roundToInt(block, FloatFunction::trunc, operand, type);
}

Result analyzeFloatFromInt(Block& block, const zir::Builtin& inst) {
  const auto [type, operand] = evaluateCast(block, inst);
  const Type from = operand.type().scalar();
  checkCastShape(block, type, operand);
  if (!type.scalar().isAnyFloat())
    fail(block, block.here(), "expected float result type, found '{}'", type.scalar());
  if (!from.isAnyInt()) fail(block, operand.location, "expected integer type, found '{}'", from);
  if (operand.value()) return toFloats(block.pool, operand.value(), type);
  requireRuntimeConversion(block, operand, type);
  return emit(block, Op::float_from_int, type, {operand.ref});
}

Result analyzeIntFromBool(Block& block, const zir::Builtin& inst) {
  const Operand operand = evaluate(block, inst.arguments[0]);
  const Type scalar = operand.type().scalar();
  if (!scalar.isBool()) fail(block, block.here(), "expected 'bool', found '{}'", kindName(scalar));
  if (!operand.value()) requireRuntime(block, operand.location);
  return intFromBool(block, operand.ref);
}

}  // namespace kzig::sema
