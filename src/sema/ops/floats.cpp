/// The builtin functions of floats.

#include <algorithm>
#include <array>

#include "sema/coerce/coerce.h"
#include "sema/coerce/conversions.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/ops/operators.h"

namespace kzig::sema {
namespace {

/// One function, by its names in ZIR, at compile time and in AIR.
struct Spellings {
  zir::Op builtin;
  FloatFunction function;
  air::Op op;
};

constexpr std::array kFunctions = {
    Spellings{zir::Op::sqrt, FloatFunction::sqrt, air::Op::sqrt},
    Spellings{zir::Op::sin, FloatFunction::sin, air::Op::sin},
    Spellings{zir::Op::cos, FloatFunction::cos, air::Op::cos},
    Spellings{zir::Op::tan, FloatFunction::tan, air::Op::tan},
    Spellings{zir::Op::exp, FloatFunction::exp, air::Op::exp},
    Spellings{zir::Op::exp2, FloatFunction::exp2, air::Op::exp2},
    Spellings{zir::Op::log, FloatFunction::log, air::Op::log},
    Spellings{zir::Op::log2, FloatFunction::log2, air::Op::log2},
    Spellings{zir::Op::log10, FloatFunction::log10, air::Op::log10},
    Spellings{zir::Op::floor, FloatFunction::floor, air::Op::floor},
    Spellings{zir::Op::ceil, FloatFunction::ceil, air::Op::ceil},
    Spellings{zir::Op::trunc, FloatFunction::trunc, air::Op::trunc},
    Spellings{zir::Op::round, FloatFunction::round, air::Op::round},
};

FloatFunction currentFunction(const Block& block) {
  return std::ranges::find(kFunctions, block.op(), &Spellings::builtin)->function;
}

/// The builtin's result type without the optionals and error unions around it. It may be unknown.
Type wantedType(const Block& block, const zir::Builtin& inst) {
  const Type type = typeOperand(block, inst.resultType);
  return type.isUnknown() ? type : castResultType(block, inst.resultType);
}

void checkFloatLanes(const Block& block, Type type, Location where) {
  if (!type.scalar().isAnyFloat())
    fail(block, where, "expected vector of floats or float type, found '{}'", type);
}

air::Ref applyCurrent(Block& block, const Operand& operand) {
  checkFloatLanes(block, operand.type(), operand.location);
  if (!operand.value()) requireRuntime(block, operand.location);
  return applyFloatFunction(block, currentFunction(block), operand.ref);
}

}  // namespace

air::Ref applyFloatFunction(Block& block, FloatFunction function, air::Ref operand) {
  const Type type = operand.type();
  if (!operand.value()) {
    return emit(block, std::ranges::find(kFunctions, function, &Spellings::function)->op, type, {operand});
  }
  const Type scalar = type.scalar();
  const auto compute = [&](Value lane) {
    return block.pool.floating(scalar, Float::apply(function, lane.toFloat(), scalar.floatFormat()));
  };
  return foldLanes(block.pool, type, compute, operand.value());
}

Result analyzeFloatFunction(Block& block, const zir::Builtin& inst) {
  const zir::Body& argument = inst.arguments[0];
  const Type type = wantedType(block, inst);
  if (!type.isUnknown()) checkFloatLanes(block, type, block.at(argument.node));
  return applyCurrent(block, evaluateAs(block, argument, type));
}

Result analyzeRounding(Block& block, const zir::Builtin& inst) {
  const Type type = wantedType(block, inst);
  if (type.isUnknown()) return applyCurrent(block, evaluate(block, inst.arguments[0]));
  if (!type.scalar().isNumber()) {
    fail(block, block.here(), "expected integer, float, or vector of either integers or floats, found '{}'",
         type);
  }
  const bool converts = type.scalar().isAnyInt();
  const Operand operand = evaluate(block, inst.arguments[0], converts ? Type() : type);
  checkCastShape(block, type, operand);
  if (!operand.type().scalar().isAnyFloat()) {
    fail(block, operand.location, "expected float or vector type, found '{}'", operand.type());
  }
  return converts ? roundToInt(block, currentFunction(block), operand, type)
                  : applyCurrent(block, coerce(block, operand, type));
}

Result analyzeMulAdd(Block& block, const zir::Builtin& inst) {
  const Type type = evaluateType(block, inst.arguments[0]);
  checkFloatLanes(block, type, block.here());
  const std::array operands = {evaluateAs(block, inst.arguments[1], type),
                               evaluateAs(block, inst.arguments[2], type),
                               evaluateAs(block, inst.arguments[3], type)};
  if (std::ranges::any_of(operands, isKnownUndefined, &Operand::ref)) return block.pool.undefined(type);

  for (const Operand& operand : operands) {
    if (operand.value()) continue;
    requireRuntime(block, operand.location);
    return emit(block, air::Op::mul_add, type, {operands[0].ref, operands[1].ref, operands[2].ref});
  }
  const Type scalar = type.scalar();
  const auto compute = [&](Value a, Value b, Value c) {
    return block.pool.floating(scalar, a.toFloat().mulAdd(b.toFloat(), c.toFloat(), scalar.floatFormat()));
  };
  return foldLanes(block.pool, type, compute, operands[0].value(), operands[1].value(), operands[2].value());
}

}  // namespace kzig::sema
