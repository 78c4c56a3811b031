/// The six comparisons, on all the types that they take.

#include <algorithm>
#include <compare>
#include <optional>

#include "air/op_groups.h"
#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/handlers.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/ops/operators.h"
#include "sema/types/types.h"
#include "support/bug.h"
#include "support/lookup.h"

namespace kzig::sema {
namespace {

using air::Op;
using Order = std::partial_ordering;

struct Comparison {
  Op op;
  std::string_view spelling;

  bool isEquality() const { return op == Op::cmp_eq || op == Op::cmp_ne; }
};

Comparison comparisonOf(zir::Op op) {
  return lookUp<Comparison>(op, {
                                    {zir::Op::cmp_eq, {Op::cmp_eq, "=="}},
                                    {zir::Op::cmp_ne, {Op::cmp_ne, "!="}},
                                    {zir::Op::cmp_lt, {Op::cmp_lt, "<"}},
                                    {zir::Op::cmp_le, {Op::cmp_le, "<="}},
                                    {zir::Op::cmp_gt, {Op::cmp_gt, ">"}},
                                    {zir::Op::cmp_ge, {Op::cmp_ge, ">="}},
                                });
}

bool holds(Op op, Order order) {
  switch (air::within<air::ComparisonOp>(op)) {
    case air::ComparisonOp::cmp_eq: return std::is_eq(order);
    case air::ComparisonOp::cmp_ne: return std::is_neq(order);
    case air::ComparisonOp::cmp_lt: return std::is_lt(order);
    case air::ComparisonOp::cmp_le: return std::is_lteq(order);
    case air::ComparisonOp::cmp_gt: return std::is_gt(order);
    case air::ComparisonOp::cmp_ge: return std::is_gteq(order);
  }
  bug("not a comparison");
}

Order reversed(Order order) { return 0 <=> order; }
Order equalIf(bool isEqual) { return isEqual ? Order::equivalent : Order::unordered; }

// ---- Known values

/// Of a defined integer or float, exactly.
Order orderAgainst(Value number, const BigInt& other) {
  return number.kind() == ValueKind::float_ ? number.toFloat() <=> other : Order(number.toInt() <=> other);
}

/// A `comptime_float` means the nearest value of the float type that it meets.
Float floatBeside(Value value, Type other) {
  const bool adapts = value.type().is(TypeKind::comptime_float);
  return adapts ? value.toFloat().convert(other.floatFormat()) : value.toFloat();
}

/// Of defined scalars: two numbers of any types, or two values of one type. Things that have no order are
/// unordered unless they are equal.
Order orderOf(Value a, Value b) {
  if (b.kind() == ValueKind::integer) return orderAgainst(a, b.toInt());
  if (a.kind() == ValueKind::integer) return reversed(orderAgainst(b, a.toInt()));
  if (a.kind() != b.kind()) return Order::unordered;
  switch (a.kind()) {
    case ValueKind::float_: return floatBeside(a, b.type()) <=> floatBeside(b, a.type());
    case ValueKind::pointer:
      return a.address().sameBase(b.address()) ? a.address().offset <=> b.address().offset : Order::unordered;
    case ValueKind::wrapped: return orderOf(a.payload(), b.payload());
    default: return equalIf(a == b);
  }
}

Value compareKnown(Pool& pool, Op op, Value a, Value b) {
  if (a.hasUndefined() || b.hasUndefined()) return pool.undefined(pool.boolType);
  return pool.boolean(holds(op, orderOf(a, b)));
}

/// Turns "they are equal" into the answer to `op`, which is `cmp_eq` or `cmp_ne`.
air::Ref answer(Block& block, Op op, air::Ref areEqual) {
  return op == Op::cmp_eq ? areEqual : logicalNot(block, areEqual);
}

// ---- Numbers

/// The answer, if it is the same for every value that one operand's type has.
std::optional<bool> decideByRange(Op op, const Operands& operands) {
  const auto isDefined = [](const Operand& operand) {
    return operand.value() && !operand.value().isUndefined();
  };
  const bool isLeftKnown = isDefined(operands.lhs);
  if (isLeftKnown == isDefined(operands.rhs)) return std::nullopt;
  const Value known = (isLeftKnown ? operands.lhs : operands.rhs).value();
  const Type other = (isLeftKnown ? operands.rhs : operands.lhs).type();

  const bool isFloat = known.kind() == ValueKind::float_;
  if (isFloat && known.toFloat().isNan()) return holds(op, Order::unordered);
  if (!other.isInt()) return std::nullopt;

  const IntRange range = IntRange::of(other);
  const Order toLow = orderAgainst(known, range.low);
  const Order toHigh = orderAgainst(known, range.high);
  if (op == Op::cmp_eq || op == Op::cmp_ne) {
    const bool canMatch =
        std::is_gteq(toLow) && std::is_lteq(toHigh) && (!isFloat || known.toFloat().isInteger());
    return canMatch ? std::nullopt : std::optional(op == Op::cmp_ne);
  }
  const bool atLow = holds(op, isLeftKnown ? toLow : reversed(toLow));
  const bool atHigh = holds(op, isLeftKnown ? toHigh : reversed(toHigh));
  return atLow == atHigh ? std::optional(atLow) : std::nullopt;
}

/// The type in which two numbers are compared at run time. One that is known is within the other's range.
Type comparisonType(Pool& pool, const Operands& operands) {
  const Type lhs = operands.lhs.type();
  const Type rhs = operands.rhs.type();
  if (lhs.isFloat() && rhs.isFloat()) return lhs.bits() >= rhs.bits() ? lhs : rhs;
  if (operands.lhs.value()) return rhs;
  if (operands.rhs.value() || lhs.isFloat() || lhs == rhs) return lhs;
  return rhs.isFloat() ? rhs : IntRange::of(lhs).unite(IntRange::of(rhs)).narrowestType(pool);
}

/// Numbers need no peer type: `u64` and `i64` compare by value.
air::Ref compareNumbers(Block& block, Op op, const Operands& operands) {
  Pool& pool = block.pool;
  if (const std::optional<bool> decided = decideByRange(op, operands)) return pool.boolean(*decided);
  if (operands.hasUndefinedSide()) return pool.undefined(pool.boolType);
  if (operands.areKnown()) return compareKnown(pool, op, operands.lhs.value(), operands.rhs.value());

  requireRuntime(block, operands);
  const Type type = comparisonType(pool, operands);
  const air::Ref lhs = coerce(block, operands.lhs, type).ref;
  return compare(block, op, lhs, coerce(block, operands.rhs, type).ref);
}

// ---- Equality of things of different types

air::Ref equalsNull(Block& block, const Operand& operand) {
  const Type type = operand.type();
  if (!type.isOptional() && !type.isCPointer() && !type.is(TypeKind::null)) {
    fail(block, block.here(), "comparison of '{}' with null", type);
  }
  if (isKnownUndefined(operand.ref)) return block.pool.undefined(block.pool.boolType);
  return isNull(block, operand, operand.location);
}

/// Whether a tag is a union's active one, if the fields that can hold no value settle that.
std::optional<bool> decideByFields(Type type, Value tag) {
  const auto canBeActive = [](const Field& field) { return field.type.typeClass() != TypeClass::no_values; };
  const std::optional<uint32_t> index = type.container().fieldWithTag(tag);
  if (!index || !canBeActive(type.fields()[*index])) return false;
  const auto isRival = [&](const Field& field) { return field.value != tag && canBeActive(field); };
  return std::ranges::any_of(type.fields(), isRival) ? std::nullopt : std::optional(true);
}

air::Ref compareWithTag(Block& block, Op op, const Operand& tagged, const Operand& written) {
  const Type type = tagged.type();
  resolveLayout(block, type, tagged.location);
  if (!type.container().isTaggedUnion()) {
    Error(block, tagged.location, "comparison of union and enum literal is only valid for tagged union types")
        .note(type.container().location, "union '{}' is not a tagged union", type)
        .raise();
  }
  const Operand tag = coerce(block, written, type.container().tagType);
  if (isKnownUndefined(tagged.ref) || isKnownUndefined(tag.ref))
    return block.pool.undefined(block.pool.boolType);
  if (const std::optional<bool> decided = tag.value() ? decideByFields(type, tag.value()) : std::nullopt) {
    return answer(block, op, block.pool.boolean(*decided));
  }
  return compare(block, op, tagOf(block, tagged, tagged.location), tag.ref);
}

/// Errors compare as `anyerror`, since their peer type would need the members of inferred sets.
air::Ref compareErrors(Block& block, Op op, air::Ref lhs, air::Ref rhs) {
  const air::Ref widened = retype(block, lhs, block.pool.anyerror);
  return compare(block, op, widened, retype(block, rhs, block.pool.anyerror));
}

air::Ref holdsError(Block& block, const Operand& errorUnion, const Operand& error) {
  Pool& pool = block.pool;
  if (isKnownUndefined(errorUnion.ref)) return pool.undefined(pool.boolType);
  const air::Ref hasError = isError(block, errorUnion, errorUnion.location);
  if (hasError == air::Ref(pool.falseValue)) return hasError;
  const air::Ref matches =
      compareErrors(block, Op::cmp_eq, errorOf(block, errorUnion, errorUnion.location), error.ref);
  return choose(block, hasError, matches, pool.falseValue);
}

/// The cases of `==` and `!=` that use no peer type, for one order of the operands. Nothing for any other.
air::Ref compareMixed(Block& block, Op op, const Operand& first, const Operand& second) {
  const Type type = first.type();
  const Type other = second.type();
  if (other.is(TypeKind::null)) return answer(block, op, equalsNull(block, first));
  if (type.is(TypeKind::union_) && (other.is(TypeKind::enum_) || other.is(TypeKind::enum_literal))) {
    return compareWithTag(block, op, first, second);
  }
  if (type.isErrorUnion() && other.isErrorSet()) return answer(block, op, holdsError(block, first, second));
  if (type.isErrorSet() && other.isErrorSet()) return compareErrors(block, op, first.ref, second.ref);
  return {};
}

// ---- Things of one type

bool isComparable(Type type, bool isEquality) {
  switch (type.kind()) {
    case TypeKind::int_:
    case TypeKind::float_:
    case TypeKind::comptime_int:
    case TypeKind::comptime_float:
    case TypeKind::vector: return true;
    case TypeKind::type:
    case TypeKind::void_:
    case TypeKind::bool_:
    case TypeKind::error_set:
    case TypeKind::enum_:
    case TypeKind::enum_literal:
    case TypeKind::function: return isEquality;
    case TypeKind::struct_:
    case TypeKind::union_: return isEquality && type.isPacked();
    case TypeKind::pointer: return type.isCPointer() || (isEquality && !type.isSlice());
    case TypeKind::optional: return isEquality && isComparable(type.child(), true);
    default: return false;
  }
}

air::Ref areOptionalsEqual(Block& block, air::Ref lhs, air::Ref rhs) {
  const Location where = block.here();
  const air::Ref isTrue = block.pool.trueValue;
  const air::Ref lhsIsNull = isNull(block, lhs, where);
  const air::Ref rhsIsNull = isNull(block, rhs, where);
  if (lhsIsNull == isTrue) return rhsIsNull;
  if (rhsIsNull == isTrue) return lhsIsNull;

  // A null's payload is undefined, so what comes of it must be discarded, not just masked.
  const air::Ref lhsPayload = payloadOf(block, lhs, zir::Access::value, where).ref();
  air::Ref matches =
      compare(block, Op::cmp_eq, lhsPayload, payloadOf(block, rhs, zir::Access::value, where).ref());
  if (matches.type().isVector()) matches = reduce(block, air::Reduction::bit_and, matches);
  return choose(block, lhsIsNull, rhsIsNull, choose(block, rhsIsNull, block.pool.falseValue, matches));
}

air::Ref comparePeers(Block& block, const Comparison& comparison, const Operands& written) {
  const Type type = peerTypeOf(block, written);
  if (!isComparable(type, comparison.isEquality())) {
    Error(block, block.here(), "operator {} not allowed for type '{}'", comparison.spelling, type)
        .noteDeclaration(type)
        .raise();
  }
  const Operands operands = coerce(block, written, type);
  if (type.is(TypeKind::type)) {
    rejectUndefinedLanes(block, operands.lhs);
    rejectUndefinedLanes(block, operands.rhs);
  }
  if (!operands.areKnown()) requireRuntime(block, operands);
  return compare(block, comparison.op, operands.lhs.ref, operands.rhs.ref);
}

}  // namespace

air::Ref compare(Block& block, Op op, air::Ref lhs, air::Ref rhs) {
  Pool& pool = block.pool;
  const Type type = lhs.type();
  const Type result = pool.withScalar(type, pool.boolType);
  if (lhs.value() && rhs.value()) {
    const auto compute = [&](Lane, Value a, Value b) { return compareKnown(pool, op, a, b); };
    return mapLanes(pool, result, compute, lhs.value(), rhs.value());
  }
  if (isKnownUndefined(lhs) || isKnownUndefined(rhs)) return pool.undefined(result);
  if (type.isOptional() && !type.isAddress()) return answer(block, op, areOptionalsEqual(block, lhs, rhs));
  return emit(block, op, result, {lhs, rhs});
}

air::Ref isOneOf(Block& block, air::Ref operand, std::vector<BigInt> values) {
  Pool& pool = block.pool;
  const Type type = pool.intType(operand.type().bits(), false);
  const air::Ref bits = resizeInt(block, operand, type);
  std::ranges::sort(values);

  // Each run of consecutive values costs one unsigned comparison.
  air::Ref found;
  for (size_t first = 0, last = 0; first < values.size(); first = ++last) {
    while (last + 1 < values.size() && values[last + 1] == values[last] + 1) ++last;
    const air::Ref distance = values[first].isZero()
                                  ? bits
                                  : combine(block, Op::sub_wrap, bits, numberOf(pool, type, values[first]));
    const air::Ref isInRun = compare(block, Op::cmp_le, distance, numberOf(pool, type, last - first));
    found = found ? combine(block, Op::bit_or, found, isInRun) : isInRun;
  }
  return found ? found : pool.falseValue;
}

Result analyzeComparison(Block& block, const zir::Binary& inst) {
  const Comparison comparison = comparisonOf(block.op());
  const Operands operands = operandsOf(block, inst);
  if (operands.lhs.type().isNumber() && operands.rhs.type().isNumber()) {
    return compareNumbers(block, comparison.op, operands);
  }
  if (comparison.isEquality()) {
    if (const air::Ref result = compareMixed(block, comparison.op, operands.lhs, operands.rhs)) return result;
    if (const air::Ref result = compareMixed(block, comparison.op, operands.rhs, operands.lhs)) return result;
  }
  return comparePeers(block, comparison, operands);
}

}  // namespace kzig::sema
