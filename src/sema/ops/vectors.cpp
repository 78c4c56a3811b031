/// `@reduce`, `@select` and `@shuffle`.

#include <array>
#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/ops/operators.h"

namespace kzig::sema {
namespace {

using air::Op;

/// What one `air::Reduction` does to two lanes.
struct Reducer {
  std::string_view name;
  Op ofInts;
  Op ofFloats;
  bool isBitwise;
};

constexpr std::array kReducers = {
    Reducer{"And", Op::bit_and, Op::bit_and, true}, Reducer{"Or", Op::bit_or, Op::bit_or, true},
    Reducer{"Xor", Op::bit_xor, Op::bit_xor, true}, Reducer{"Min", Op::min, Op::min, false},
    Reducer{"Max", Op::max, Op::max, false},        Reducer{"Add", Op::add_wrap, Op::add, false},
    Reducer{"Mul", Op::mul_wrap, Op::mul, false},
};

/// An array or vector, as a vector of `element`.
Operand asVector(Block& block, const Operand& operand, Type element) {
  const Type type = operand.type();
  if (!type.isArrayOrVector()) fail(block, operand.location, "expected vector or array, found '{}'", type);
  checkLaneCount(block, type.length(), operand.location);
  return coerce(block, operand, block.pool.vectorType(static_cast<uint32_t>(type.length()), element));
}

/// A bare `undefined` has no lanes to take.
Operand shuffleSource(Block& block, const Operand& operand, Type element) {
  const Type type = operand.type();
  if (type.is(TypeKind::undefined))
    return operand.with(block.pool.undefined(block.pool.vectorType(0, element)));
  if (!type.isArrayOrVector())
    fail(block, operand.location, "expected vector of '{}', found '{}'", element, type);
  return asVector(block, operand, element);
}

/// The lane that element `position` of the mask selects; no value if it is not known.
Value selectedLane(const Block& block, const Operands& sources, const Operand& mask, uint32_t position) {
  Pool& pool = block.pool;
  const Value selector = pool.part(mask.value(), position);
  if (selector.isUndefined()) return pool.undefined(sources.lhs.type().child());
  const BigInt number = selector.toInt();
  const Operand& source = number.isNegative() ? sources.rhs : sources.lhs;
  const uint64_t index = (number.isNegative() ? ~number : number).lowWord();
  if (index >= source.type().length()) {
    Error(block, mask.location, "mask element at index '{}' selects out-of-bounds index", position)
        .note(source.location, "index '{}' exceeds bounds of '{}' given here", index, source.type())
        .raise();
  }
  return source.value() ? pool.part(source.value(), index) : Value();
}

}  // namespace

air::Ref reduce(Block& block, air::Reduction reduction, air::Ref vector) {
  const Type type = vector.type();
  if (!vector.value() && !isSoftFloat(block, type)) {
    return emit(block, Op::reduce, type.child(), {vector}, {.reduction = reduction});
  }

  const Reducer& reducer = kReducers[static_cast<size_t>(reduction)];
  const Op op = type.child().isFloat() ? reducer.ofFloats : reducer.ofInts;
  air::Ref result = extractPart(block, vector, 0);
  for (uint64_t i = 1; i < type.length(); ++i)
    result = combine(block, op, result, extractPart(block, vector, i));
  return result;
}

Result analyzeReduce(Block& block, const zir::Builtin& inst) {
  const uint32_t reduction =
      evaluateLangEnum(block, inst.arguments[0], "ReduceOp", "'@reduce' operation must be comptime-known");
  const Operand operand = evaluate(block, inst.arguments[1]);
  const Type type = operand.type();
  if (!type.isVector()) fail(block, operand.location, "expected vector, found '{}'", type);

  const Reducer& reducer = kReducers[reduction];
  const Type scalar = type.child();
  if (!scalar.isInt() && !(reducer.isBitwise ? scalar.isBool() : scalar.isFloat())) {
    fail(block, operand.location, "@reduce operation '{}' requires integer or {} operand; found '{}'",
         reducer.name, reducer.isBitwise ? "boolean" : "float", type);
  }
  if (type.length() == 0)
    fail(block, operand.location, "@reduce operation requires a vector with nonzero length");
  if (!operand.value()) requireRuntime(block, operand.location);
  return reduce(block, static_cast<air::Reduction>(reduction), operand.ref);
}

Result analyzeSelect(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Type element = evaluateLaneType(block, inst.arguments[0]);
  const Operand condition = asVector(block, evaluate(block, inst.arguments[1]), pool.boolType);
  const Type type = pool.withScalar(condition.type(), element);
  const Operands choices = {coerce(block, evaluate(block, inst.arguments[2]), type),
                            coerce(block, evaluate(block, inst.arguments[3]), type)};
  if (choices.hasUndefinedSide()) return pool.undefined(type);
  if (!condition.value()) requireRuntime(block, condition.location);
  if (!choices.areKnown()) requireRuntime(block, choices);
  return choose(block, condition.ref, choices.lhs.ref, choices.rhs.ref);
}

Result analyzeShuffle(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Type element = evaluateLaneType(block, inst.arguments[0]);
  const Operands written = {evaluate(block, inst.arguments[1]), evaluate(block, inst.arguments[2])};
  const Value selectors =
      evaluateComptime(block, inst.arguments[3], pool.unknownType, "'@shuffle' mask must be comptime-known");
  const Operand mask = asVector(block, {selectors, block.at(inst.arguments[3].node)}, pool.i32);
  const Operands sources = {shuffleSource(block, written.lhs, element),
                            shuffleSource(block, written.rhs, element)};

  const Type type = pool.withScalar(mask.type(), element);
  std::vector<Value> lanes(type.length());
  bool isKnown = true;
  for (uint32_t i = 0; i < lanes.size(); ++i) {
    lanes[i] = selectedLane(block, sources, mask, i);
    isKnown = isKnown && lanes[i];
  }
  if (isKnown) return pool.aggregate(type, lanes);

  requireRuntime(block, sources);
  // Back ends have no vectors without lanes.
  const auto orFiller = [&](const Operand& source, const Operand& other) {
    return source.type().length() == 0 ? pool.undefined(other.type()) : source.ref;
  };
  return emit(block, Op::shuffle, type,
              {orFiller(sources.lhs, sources.rhs), orFiller(sources.rhs, sources.lhs), mask.ref});
}

}  // namespace kzig::sema
