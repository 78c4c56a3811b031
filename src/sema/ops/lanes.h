#pragma once

/// Treats a scalar as a vector of one lane, so that an operation is written once for both.

#include <cstdint>
#include <optional>
#include <vector>

#include "sema/core/block.h"

namespace kzig::sema {

class Error;

/// The index of a vector's element; none for a scalar.
using Lane = std::optional<uint32_t>;

/// What every lane of a scalar or vector holds; no value if they differ or there are none.
Value uniformLane(Pool& pool, Value value);

/// The value of `type` whose lanes are `compute(lane, that lane of each operand...)`.
template <typename Compute, typename... Values>
Value mapLanes(Pool& pool, Type type, const Compute& compute, Values... operands) {
  if (!type.isVector()) return compute(Lane(), operands...);
  if ((uniformLane(pool, operands) && ...)) {
    return pool.repeated(type, compute(Lane(0), uniformLane(pool, operands)...));
  }
  std::vector<Value> lanes(type.length());
  for (uint32_t i = 0; i < lanes.size(); ++i) lanes[i] = compute(Lane(i), pool.part(operands, i)...);
  return pool.aggregate(type, lanes);
}

/// The same for an operation that cannot fail, and gives `undefined` in a lane where any operand is.
template <typename Compute, typename... Values>
Value foldLanes(Pool& pool, Type type, const Compute& compute, Values... operands) {
  const auto computeDefined = [&](Lane, auto... lanes) {
    return (lanes.isUndefined() || ...) ? pool.undefined(type.scalar()) : compute(lanes...);
  };
  return mapLanes(pool, type, computeDefined, operands...);
}

/// Calls `visit(lane, element)` for each lane, or for the first alone if all are the same.
template <typename Visit>
void visitLanes(Pool& pool, Value value, const Visit& visit) {
  const Type type = value.type();
  if (!type.isVector()) return visit(Lane(), value);
  const uint64_t count = uniformLane(pool, value) ? 1 : type.length();
  for (uint32_t i = 0; i < count; ++i) visit(Lane(i), pool.part(value, i));
}

/// Whether the operand is known, and each lane is defined and passes the test.
template <typename Test>
bool allLanes(Pool& pool, air::Ref operand, const Test& test) {
  if (!operand.value()) return false;
  bool holds = true;
  visitLanes(pool, operand.value(),
             [&](Lane, Value lane) { holds = holds && !lane.isUndefined() && test(lane); });
  return holds;
}

/// Whether a defined integer or float is zero.
bool isZero(Value number);
inline bool isKnownZero(Pool& pool, air::Ref operand) { return allLanes(pool, operand, isZero); }
inline bool isKnownUndefined(air::Ref operand) { return operand.value() && operand.value().isUndefined(); }

/// A constant of a scalar or vector type, with `element` in each lane.
inline Value inEachLane(Pool& pool, Type type, Value element) {
  return type.isVector() ? pool.repeated(type, element) : element;
}
/// The same from a number, which is wrapped or rounded to the type.
Value numberOf(Pool& pool, Type type, const BigInt& number);

/// An error if a vector cannot be so long.
void checkLaneCount(const Block& block, uint64_t count, Location where);

/// Evaluates the type of a vector's elements.
Type evaluateLaneType(Block& block, const zir::Body& argument);

/// An error at `where` if one type is a vector, unless the other is a vector or array of its length.
void checkSameShape(const Block& block, Location where, Type lhs, Location lhsAt, Type rhs, Location rhsAt);

/// Raises an error that is about one lane, with a note at `where` that says which.
[[noreturn]] void raiseInLane(Error&& error, Location where, Lane lane);

/// An error if any lane of the operand is known to be undefined.
void rejectUndefinedLanes(const Block& block, const Operand& operand);

}  // namespace kzig::sema
