#include "sema/ops/lanes.h"

#include "sema/core/error.h"
#include "sema/core/evaluate.h"

namespace kzig::sema {

Value uniformLane(Pool& pool, Value value) {
  const Type type = value.type();
  if (!type.isVector()) return value;
  if (type.length() == 0) return {};
  return value.isUndefined() ? pool.part(value, 0) : value.repeated();
}

bool isZero(Value number) {
  return number.kind() == ValueKind::float_ ? number.toFloat().isZero() : number.toInt().isZero();
}

Value numberOf(Pool& pool, Type type, const BigInt& number) {
  const Type scalar = type.scalar();
  if (scalar.isAnyFloat()) {
    return inEachLane(pool, type, pool.floating(scalar, Float::fromInt(number, scalar.floatFormat())));
  }
  const bool hasWidth = !scalar.is(TypeKind::comptime_int);
  return inEachLane(pool, type,
                    pool.integer(scalar, hasWidth ? number.wrap(scalar.bits(), scalar.isSigned()) : number));
}

void checkLaneCount(const Block& block, uint64_t count, Location where) {
  constexpr uint64_t kMaxLanes = uint64_t{1} << 24;
  if (count > kMaxLanes)
    fail(block, where, "vector of {} elements is too long; the limit is {}", count, kMaxLanes);
}

Type evaluateLaneType(Block& block, const zir::Body& argument) {
  const Type type = evaluateType(block, argument);
  if (type.isInt() || type.isFloat() || type.isBool() || type.isAddress()) return type;
  Error(block, block.at(argument.node),
        "expected integer, float, bool, or pointer for the vector element type; found '{}'", type)
      .noteDeclaration(type)
      .raise();
}

void checkSameShape(const Block& block, Location where, Type lhs, Location lhsAt, Type rhs, Location rhsAt) {
  if (!lhs.isVector() && !rhs.isVector()) return;
  if (lhs.isArrayOrVector() != rhs.isArrayOrVector()) {
    const auto shape = [](Type type) { return type.isArrayOrVector() ? "vector" : "scalar"; };
    Error(block, where, "mixed scalar and vector operands: '{}' and '{}'", lhs, rhs)
        .note(lhsAt, "{} here", shape(lhs))
        .note(rhsAt, "{} here", shape(rhs))
        .raise();
  }
  if (lhs.length() != rhs.length()) {
    Error(block, where, "vector length mismatch")
        .note(lhsAt, "length {} here", lhs.length())
        .note(rhsAt, "length {} here", rhs.length())
        .raise();
  }
}

void raiseInLane(Error&& error, Location where, Lane lane) {
  if (lane) error.note(where, "when computing vector element at index '{}'", *lane);
  error.raise();
}

void rejectUndefinedLanes(const Block& block, const Operand& operand) {
  const Value value = operand.value();
  if (!value || !value.hasUndefined()) return;
  if (value.isUndefined()) failUndefined(block, operand.location);
  visitLanes(block.pool, value, [&](Lane lane, Value element) {
    if (!element.isUndefined()) return;
    raiseInLane(Error(block, operand.location, "use of undefined value here causes illegal behavior"),
                operand.location, lane);
  });
}

}  // namespace kzig::sema
