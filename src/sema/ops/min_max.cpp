/// `@min`, `@max` and `@abs`: the builtins whose result type shows what they know of the result.

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/operators.h"

namespace kzig::sema {
namespace {

using air::Op;

constexpr uint32_t kMaxIntBits = 65535;

void checkOperand(const Block& block, const Operand& operand, const Operand& first) {
  const Type type = operand.type();
  const Type shape = first.type();
  if (!type.scalar().isNumber()) fail(block, operand.location, "expected number, found '{}'", type.scalar());
  if (type.isVector() != shape.isVector()) {
    const Operand& scalar = type.isVector() ? first : operand;
    Error(block, scalar.location, "expected vector, found '{}'", scalar.type())
        .note((type.isVector() ? operand : first).location, "vector operand here")
        .raise();
  }
  if (type.isVector() && type.length() != shape.length()) {
    Error(block, operand.location, "expected vector of length '{}', found '{}'", shape.length(), type)
        .note(first.location, "vector of length '{}' here", shape.length())
        .raise();
  }
}

/// The widest float with a width among the operands' lanes, else `comptime_float`; none if all are integers.
Type widestFloat(std::span<const Operand> operands) {
  const auto rank = [](Type type) { return type.isFloat() ? type.bits() : 0; };
  Type widest;
  for (const Operand& operand : operands) {
    const Type scalar = operand.type().scalar();
    if (scalar.isAnyFloat() && (!widest || rank(scalar) > rank(widest))) widest = scalar;
  }
  return widest;
}

/// What the lanes of an integer operand can be. An undefined `comptime_int` has no bounds.
std::optional<IntRange> rangeOf(Pool& pool, const Operand& operand) {
  const Value value = operand.value();
  std::optional<IntRange> range;
  if (value && !value.hasUndefined()) {
    visitLanes(pool, value, [&](Lane, Value lane) {
      const IntRange point = {lane.toInt(), lane.toInt()};
      range = range ? range->unite(point) : point;
    });
  }
  const Type scalar = operand.type().scalar();
  return range || !scalar.isInt() ? range : IntRange::of(scalar);
}

/// The scalar types in which integers are compared, and of the result.
struct IntTypes {
  Type common;
  Type result;
};

IntTypes intTypesOf(Block& block, Op op, std::span<const Operand> operands) {
  Pool& pool = block.pool;
  const auto isUnsized = [](const Operand& operand) { return operand.type().is(TypeKind::comptime_int); };
  if (std::ranges::all_of(operands, isUnsized)) return {pool.comptimeInt, pool.comptimeInt};

  const auto pick = [&](const BigInt& a, const BigInt& b) {
    return op == Op::min ? std::min(a, b) : std::max(a, b);
  };
  std::optional<IntRange> inputs;
  std::optional<IntRange> result;
  for (const Operand& operand : operands) {
    const std::optional<IntRange> range = rangeOf(pool, operand);
    if (!range) continue;
    if (std::max(range->low.bitsNeeded(false), range->high.bitsNeeded(false)) > kMaxIntBits) {
      fail(block, operand.location, "operand does not fit any integer type, which has at most {} bits",
           kMaxIntBits);
    }
    inputs = inputs ? inputs->unite(*range) : *range;
    result = result ? IntRange{pick(result->low, range->low), pick(result->high, range->high)} : *range;
  }
  return {inputs->narrowestType(pool), result->narrowestType(pool)};
}

/// Applies `op` to all the operands, each of which goes through `convert`.
template <typename Convert>
air::Ref combineAll(Block& block, Op op, std::span<const Operand> operands, const Convert& convert) {
  air::Ref result;
  for (const Operand& operand : operands) {
    if (!operand.value()) requireRuntime(block, operand.location);
    const air::Ref next = convert(operand);
    result = result ? combine(block, op, result, next) : next;
  }
  return result;
}

Type unsignedTwin(Pool& pool, Type type) {
  if (type == pool.isize) return pool.usize;
  constexpr std::array kTwins = {
      std::pair{CType::c_short, CType::c_ushort}, std::pair{CType::c_int, CType::c_uint},
      std::pair{CType::c_long, CType::c_ulong}, std::pair{CType::c_longlong, CType::c_ulonglong}};
  for (const auto& [withSign, without] : kTwins) {
    if (type == pool.cType(withSign)) return pool.cType(without);
  }
  return pool.intType(type.bits(), false);
}

}  // namespace

Result analyzeMinMax(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Op op = block.op() == zir::Op::min ? Op::min : Op::max;
  std::vector<Operand> operands;
  operands.reserve(inst.arguments.size());
  for (const zir::Body& argument : inst.arguments) operands.push_back(evaluate(block, argument));
  for (const Operand& operand : operands) checkOperand(block, operand, operands.front());
  const Type shape = operands.front().type();

  if (const Type widest = widestFloat(operands)) {
    const Type type = pool.withScalar(shape, widest);
    return combineAll(block, op, operands,
                      [&](const Operand& each) { return coerce(block, each, type).ref; });
  }
  const IntTypes types = intTypesOf(block, op, operands);
  const Type common = pool.withScalar(shape, types.common);
  const air::Ref result = combineAll(block, op, operands,
                                     [&](const Operand& each) { return resizeInt(block, each.ref, common); });
  return resizeInt(block, result, pool.withScalar(shape, types.result));
}

Result analyzeAbs(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Operand operand = evaluate(block, inst.arguments[0]);
  const Type scalar = operand.type().scalar();
  if (!scalar.isNumber()) {
    fail(block, operand.location,
         "expected integer, float, or vector of either integers or floats, found '{}'", operand.type());
  }
  if (scalar.isInt() && !scalar.isSigned()) return operand;

  const Type type = pool.withScalar(operand.type(), scalar.isInt() ? unsignedTwin(pool, scalar) : scalar);
  if (const Value known = operand.value()) {
    const auto compute = [&](Value lane) {
      if (scalar.isAnyFloat()) return pool.floating(scalar, lane.toFloat().abs());
      return pool.integer(type.scalar(), lane.toInt().abs());
    };
    return foldLanes(pool, type, compute, known);
  }
  requireRuntime(block, operand.location);
  return emit(block, Op::abs, type, {operand.ref});
}

}  // namespace kzig::sema
