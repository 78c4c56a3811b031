/// Coercion between integers and floats: by value if the operand is known, and otherwise by type.

#include "sema/coerce/coerce.h"
#include "sema/coerce/coercion.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"

namespace kzig::sema {

namespace {

bool fitsIntType(const BigInt& number, Type type) {
  return !type.isInt() || number.fits(type.bits(), type.isSigned());
}

/// `kind` is "integer" or "float".
air::Ref refuseValue(const Coercion& coercion, std::string_view kind) {
  const Operand& operand = coercion.operand;
  if (!coercion.isPayload) {
    fail(coercion.block, operand.location, "type '{}' cannot represent {} value '{}'", coercion.to, kind,
         operand.value());
  }
  coercion.reasons.refuse("type '{}' cannot represent value '{}'", coercion.to, operand.value());
  return {};
}

air::Ref coerceKnownInt(const Coercion& coercion, const BigInt& number) {
  const Type to = coercion.to;
  Pool& pool = coercion.block.pool;
  if (to.isAnyInt()) {
    if (fitsIntType(number, to)) return pool.integer(to, number);
  } else if (const Float rounded = Float::fromInt(number, to.floatFormat()); rounded == number) {
    return pool.floating(to, rounded);
  }
  return refuseValue(coercion, "integer");
}

Value intFromWholeFloat(const Coercion& coercion, Float number) {
  const Block& block = coercion.block;
  const Location where = coercion.operand.location;
  const Value value = coercion.operand.value();
  const Type to = coercion.to;
  const std::optional<BigInt> whole = number.toInt();
  if (!whole) {
    fail(block, where, "float value {} cannot be stored in integer type '{}'", number.isNan() ? "NaN" : "Inf",
         to);
  }
  if (!number.isInteger()) {
    fail(block, where, "fractional component prevents float value '{}' from coercion to type '{}'", value,
         to);
  }
  if (!fitsIntType(*whole, to))
    fail(block, where, "float value '{}' cannot be stored in integer type '{}'", value, to);
  return block.pool.integer(to, *whole);
}

/// Only a `comptime_float` may be rounded.
air::Ref coerceKnownFloat(const Coercion& coercion, Float number) {
  const Type to = coercion.to;
  if (to.isAnyInt()) return intFromWholeFloat(coercion, number);
  const Float rounded = number.convert(to.floatFormat());
  if (coercion.from().isFloat() && rounded != number && !number.isNan())
    return refuseValue(coercion, "float");
  return coercion.block.pool.floating(to, rounded);
}

air::Ref coerceRuntimeNumber(const Coercion& coercion) {
  const Type to = coercion.to;
  if (widensExactly(to, coercion.from())) return widen(coercion.block, coercion.operand.ref, to);
  if (to.isInt() || to.isFloat()) {
    // For its reasons alone: types with one representation widen.
    coercion.matches(to, coercion.from());
  } else if (!coercion.isPayload) {
    const Location where = coercion.operand.location;
    Error(coercion.block, where, "unable to resolve comptime value")
        .note(where, "value casted to '{}' must be comptime-known", to)
        .raise();
  }
  return {};
}

}  // namespace

air::Ref coerceNumber(const Coercion& coercion) {
  const Value value = coercion.operand.value();
  if (!value) return coerceRuntimeNumber(coercion);
  if (value.kind() == ValueKind::integer) return coerceKnownInt(coercion, value.toInt());
  if (value.kind() == ValueKind::float_) return coerceKnownFloat(coercion, value.toFloat());

  if (coercion.to.isAnyInt() && coercion.from().isAnyFloat())
    failUndefined(coercion.block, coercion.operand.location);
  Pool& pool = coercion.block.pool;
  return coercion.to.isInt() && coercion.to.bits() == 0 ? pool.integer(coercion.to, 0)
                                                        : pool.undefined(coercion.to);
}

bool widensExactly(Type to, Type from) {
  if (to.isInt()) return from.isInt() && holdsEveryInt(to, from);
  if (!to.isFloat()) return false;
  if (from.isFloat()) return to.bits() >= from.bits();
  return from.isInt() && from.bits() <= precisionOf(to.floatFormat()) + (from.isSigned() ? 1 : 0);
}

air::Ref widen(Block& block, air::Ref operand, Type type) {
  const Type from = operand.type().scalar();
  const Type to = type.scalar();
  if (to.kind() != from.kind()) return emit(block, air::Op::float_from_int, type, {operand});
  if (to.bits() == from.bits()) return retype(block, operand, type);
  return emit(block, to.isInt() ? air::Op::int_cast : air::Op::float_cast, type, {operand});
}

}  // namespace kzig::sema
