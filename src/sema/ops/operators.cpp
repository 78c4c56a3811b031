#include "sema/ops/operators.h"

#include <algorithm>
#include <array>

#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/ops/arithmetic.h"
#include "support/bug.h"

namespace kzig::sema {
namespace {

using air::Op;

Float combineFloats(Op op, Float a, Float b, FloatFormat format) {
  if (op == Op::add) return a.add(b, format);
  if (op == Op::sub) return a.sub(b, format);
  if (op == Op::mul) return a.mul(b, format);
  if (op == Op::min) return a.min(b, format);
  if (op == Op::max) return a.max(b, format);
  bug("not an operation that combines floats");
}

BigInt combineInts(Op op, const BigInt& a, const BigInt& b) {
  if (op == Op::add_wrap || op == Op::add_sat) return a + b;
  if (op == Op::sub_wrap || op == Op::sub_sat) return a - b;
  if (op == Op::mul_wrap || op == Op::mul_sat) return a * b;
  if (op == Op::bit_and) return a & b;
  if (op == Op::bit_or) return a | b;
  if (op == Op::bit_xor) return a ^ b;
  if (op == Op::min) return std::min(a, b);
  if (op == Op::max) return std::max(a, b);
  bug("not an operation that combines integers");
}

/// Beside a defined operand of `&` or `|`, some bits of the result do not depend on an undefined one. So that
/// they survive, it stands for what safe code fills undefined memory with.
Value undefinedPattern(Pool& pool, Type type) {
  if (type.isBool()) return pool.trueValue;
  const std::vector<uint8_t> bytes((type.bits() + 7) / 8, 0xaa);
  return pool.integer(type, BigInt::fromBytes(bytes, type.bits(), type.isSigned()));
}

Value combineScalars(Pool& pool, Op op, Value a, Value b) {
  const Type type = a.type();
  if (a.isUndefined() || b.isUndefined()) [[unlikely]] {
    const bool keepsBits = (op == Op::bit_and || op == Op::bit_or) && !type.is(TypeKind::comptime_int);
    if (!keepsBits || a == b) return pool.undefined(type);
    (a.isUndefined() ? a : b) = undefinedPattern(pool, type);
  }
  if (type.isAnyFloat())
    return pool.floating(type, combineFloats(op, a.toFloat(), b.toFloat(), type.floatFormat()));

  const BigInt exact = combineInts(op, a.toInt(), b.toInt());
  if (!type.isInt()) return pool.integer(type, exact);
  const bool saturates = op == Op::add_sat || op == Op::sub_sat || op == Op::mul_sat;
  return pool.integer(type, saturates ? exact.saturate(type.bits(), type.isSigned())
                                      : exact.wrap(type.bits(), type.isSigned()));
}

}  // namespace

Operands operandsOf(const Block& block, const zir::Binary& inst) {
  return {operandOf(block, inst.lhs, Piece::lhs), operandOf(block, inst.rhs, Piece::rhs)};
}

Operands operandsOf(Block& block, const zir::Builtin& inst) {
  return {evaluate(block, inst.arguments[0]), evaluate(block, inst.arguments[1])};
}

Type peerTypeOf(Block& block, const Operands& operands) {
  const Type lhs = operands.lhs.type();
  const Type rhs = operands.rhs.type();
  if (lhs == rhs || (lhs.isInt() && rhs.is(TypeKind::comptime_int))) return lhs;
  if (!lhs.isOptional() && !rhs.isOptional()) {
    checkSameShape(block, block.here(), lhs, operands.lhs.location, rhs, operands.rhs.location);
  }
  return peerType(block, std::array{operands.lhs, operands.rhs}, block.here());
}

Operands coerce(Block& block, const Operands& operands, Type type) {
  return {coerce(block, operands.lhs, type), coerce(block, operands.rhs, type)};
}

void requireRuntime(const Block& block, const Operands& operands) {
  requireRuntime(block, (operands.lhs.value() ? operands.rhs : operands.lhs).location);
}

std::string_view kindName(Type type) {
  switch (type.kind()) {
    case TypeKind::type: return "type";
    case TypeKind::void_: return "void";
    case TypeKind::bool_: return "bool";
    case TypeKind::noreturn: return "noreturn";
    case TypeKind::int_: return "int";
    case TypeKind::float_: return "float";
    case TypeKind::pointer: return "pointer";
    case TypeKind::array: return "array";
    case TypeKind::struct_: return "struct";
    case TypeKind::comptime_float: return "comptime_float";
    case TypeKind::comptime_int: return "comptime_int";
    case TypeKind::undefined: return "undefined";
    case TypeKind::null: return "null";
    case TypeKind::optional: return "optional";
    case TypeKind::error_union: return "error_union";
    case TypeKind::error_set: return "error_set";
    case TypeKind::enum_: return "enum";
    case TypeKind::union_: return "union";
    case TypeKind::function: return "fn";
    case TypeKind::opaque: return "opaque";
    case TypeKind::vector: return "vector";
    case TypeKind::enum_literal: return "enum_literal";
    case TypeKind::unknown: break;
  }
  bug("the unknown type has no kind");
}

void failInvalidOperands(const Block& block, const Operands& written) {
  fail(block, block.here(), "invalid operands to binary expression: '{}' and '{}'",
       kindName(written.lhs.type()), kindName(written.rhs.type()));
}

void checkKnownBits(const Block& block, const BigInt& bits) {
  if (bits <= kMaxKnownBits) return;
  fail(block, block.here(), "comptime-known result of {} bits exceeds the limit of {} bits", bits,
       kMaxKnownBits);
}

Value exactInteger(const Block& block, Type type, const BigInt& result, Lane lane) {
  if (type.isInt() && !result.fits(type.bits(), type.isSigned())) [[unlikely]] {
    raiseInLane(Error(block, block.here(), "overflow of integer type '{}' with value '{}'", type, result),
                block.here(), lane);
  }
  return block.pool.integer(type, result);
}

IntRange IntRange::of(Type type) {
  return {BigInt::minOf(type.bits(), type.isSigned()), BigInt::maxOf(type.bits(), type.isSigned())};
}

IntRange IntRange::unite(const IntRange& other) const {
  return {std::min(low, other.low), std::max(high, other.high)};
}

Type IntRange::narrowestType(Pool& pool) const {
  const bool isSigned = low.isNegative();
  return pool.intType(static_cast<uint32_t>(std::max(low.bitsNeeded(isSigned), high.bitsNeeded(isSigned))),
                      isSigned);
}

air::Ref combine(Block& block, Op op, air::Ref lhs, air::Ref rhs) {
  Pool& pool = block.pool;
  const Type type = lhs.type();
  if (lhs.value() && rhs.value()) {
    const auto compute = [&](Lane, Value a, Value b) { return combineScalars(pool, op, a, b); };
    return mapLanes(pool, type, compute, lhs.value(), rhs.value());
  }
  if (isKnownUndefined(lhs) || isKnownUndefined(rhs)) {
    if (op != Op::bit_and && op != Op::bit_or) return pool.undefined(type);
    (lhs.value() ? lhs : rhs) = inEachLane(pool, type, undefinedPattern(pool, type.scalar()));
  }
  return emit(block, op, type, {lhs, rhs});
}

air::Ref choose(Block& block, air::Ref condition, air::Ref a, air::Ref b) {
  Pool& pool = block.pool;
  const Type type = a.type();
  const Value known = condition.value();
  if (known && known.isUndefined()) return pool.undefined(type);
  if (known && known.type().isBool()) return known.toBool() ? a : b;
  if (!known || !a.value() || !b.value()) return emit(block, Op::select, type, {condition, a, b});

  const auto pick = [&](Lane, Value test, Value ifTrue, Value ifFalse) {
    if (test.isUndefined()) return pool.undefined(type.child());
    return test.toBool() ? ifTrue : ifFalse;
  };
  return mapLanes(pool, type, pick, known, a.value(), b.value());
}

}  // namespace kzig::sema
