/// Addition, subtraction, multiplication and negation.

#include "sema/ops/arithmetic.h"

#include <array>

#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/safety.h"
#include "sema/ops/composite.h"
#include "sema/ops/operators.h"
#include "sema/types/types.h"
#include "support/bug.h"
#include "support/lookup.h"

namespace kzig::sema {
namespace {

using air::Op;

/// The forms that one operation takes in AIR.
struct Operation {
  Op plain;
  Op wrapping;
  Op saturating;
  Op checked;
  Op overflows;

  BigInt exact(Value a, Value b) const {
    if (plain == Op::add) return a.toInt() + b.toInt();
    return plain == Op::sub ? a.toInt() - b.toInt() : a.toInt() * b.toInt();
  }
};

constexpr Operation kAdd = {Op::add, Op::add_wrap, Op::add_sat, Op::add_checked, Op::add_overflows};
constexpr Operation kSub = {Op::sub, Op::sub_wrap, Op::sub_sat, Op::sub_checked, Op::sub_overflows};
constexpr Operation kMul = {Op::mul, Op::mul_wrap, Op::mul_sat, Op::mul_checked, Op::mul_overflows};

enum class OnOverflow : uint8_t { illegal, wrap, saturate };

struct Operator {
  const Operation& operation;
  OnOverflow onOverflow;
};

Operator operatorOf(zir::Op op) {
  return lookUp<Operator>(op, {
                                  {zir::Op::add, {kAdd, OnOverflow::illegal}},
                                  {zir::Op::sub, {kSub, OnOverflow::illegal}},
                                  {zir::Op::mul, {kMul, OnOverflow::illegal}},
                                  {zir::Op::add_with_overflow, {kAdd, OnOverflow::wrap}},
                                  {zir::Op::add_wrap, {kAdd, OnOverflow::wrap}},
                                  {zir::Op::sub_with_overflow, {kSub, OnOverflow::wrap}},
                                  {zir::Op::sub_wrap, {kSub, OnOverflow::wrap}},
                                  {zir::Op::mul_with_overflow, {kMul, OnOverflow::wrap}},
                                  {zir::Op::mul_wrap, {kMul, OnOverflow::wrap}},
                                  {zir::Op::add_sat, {kAdd, OnOverflow::saturate}},
                                  {zir::Op::sub_sat, {kSub, OnOverflow::saturate}},
                                  {zir::Op::mul_sat, {kMul, OnOverflow::saturate}},
                              });
}

/// Repeated squaring would fill the memory long before it used up the evaluation quota.
void checkProductSize(const Block& block, const Operands& factors) {
  if (factors.hasUndefinedSide()) return;
  checkKnownBits(block,
                 factors.lhs.value().toInt().bitsNeeded(true) + factors.rhs.value().toInt().bitsNeeded(true));
}

/// On integers of one type, where overflow is illegal.
air::Ref exactArithmetic(Block& block, const Operation& operation, const Operands& operands) {
  const Type type = operands.lhs.type();
  rejectUndefinedLanes(block, operands.lhs);
  rejectUndefinedLanes(block, operands.rhs);
  if (operands.areKnown()) {
    const auto compute = [&](Lane lane, Value a, Value b) {
      return exactInteger(block, type.scalar(), operation.exact(a, b), lane);
    };
    return mapLanes(block.pool, type, compute, operands.lhs.value(), operands.rhs.value());
  }
  if (!block.isSafe()) return emit(block, operation.plain, type, {operands.lhs.ref, operands.rhs.ref});
  const std::array onOverflow = {panicBody(block, Panic::integer_overflow)};
  return emit(block, operation.checked, type, {operands.lhs.ref, operands.rhs.ref}, {}, onOverflow);
}

air::Ref arithmetic(Block& block, zir::Op op, const Operands& written) {
  if (written.lhs.type().isPointer()) {
    if (const air::Ref result = pointerArithmetic(block, op, written)) return result;
  }
  const auto [operation, onOverflow] = operatorOf(op);
  const Operands operands = unify(block, written);
  const Type scalar = operands.lhs.type().scalar();
  const bool isFloat = scalar.isAnyFloat() && onOverflow == OnOverflow::illegal;
  if (!isFloat && !scalar.isAnyInt()) failInvalidOperands(block, written);
  if (!operands.areKnown()) requireRuntime(block, operands);
  if (scalar.is(TypeKind::comptime_int) && operation.plain == Op::mul) checkProductSize(block, operands);

  if (isFloat) return combine(block, operation.plain, operands.lhs.ref, operands.rhs.ref);
  if (onOverflow == OnOverflow::illegal) return exactArithmetic(block, operation, operands);
  return combine(block, onOverflow == OnOverflow::wrap ? operation.wrapping : operation.saturating,
                 operands.lhs.ref, operands.rhs.ref);
}

air::Ref negateFloat(Block& block, const Operand& operand) {
  const Type type = operand.type();
  if (const Value known = operand.value()) {
    const auto compute = [&](Value lane) {
      return block.pool.floating(type.scalar(), lane.toFloat().negate());
    };
    return foldLanes(block.pool, type, compute, known);
  }
  requireRuntime(block, operand.location);
  return emit(block, Op::negate, type, {operand.ref});
}

/// A bool for each lane.
air::Ref overflows(Block& block, const Operation& operation, const Operands& operands) {
  Pool& pool = block.pool;
  const Type scalar = operands.lhs.type().scalar();
  const Type type = pool.withScalar(operands.lhs.type(), pool.boolType);
  if (!operands.areKnown())
    return emit(block, operation.overflows, type, {operands.lhs.ref, operands.rhs.ref});
  const auto compute = [&](Value a, Value b) {
    return pool.boolean(!operation.exact(a, b).fits(scalar.bits(), scalar.isSigned()));
  };
  return foldLanes(pool, type, compute, operands.lhs.value(), operands.rhs.value());
}

}  // namespace

air::Ref add(Block& block, const Operand& lhs, const Operand& rhs) {
  return arithmetic(block, zir::Op::add, {lhs, rhs});
}

air::Ref overflowTuple(Block& block, air::Ref wrapped, air::Ref overflowed) {
  const std::array parts = {wrapped, intFromBool(block, overflowed)};
  const Type type =
      block.pool.tupleType(std::array{Field{.type = parts[0].type()}, Field{.type = parts[1].type()}});
  resolveLayout(block, type, block.here());
  return makeAggregate(block, type, parts);
}

Result analyzeArithmetic(Block& block, const zir::Binary& inst) {
  return arithmetic(block, block.op(), operandsOf(block, inst));
}

Result analyzeNegate(Block& block, const zir::Unary& inst) {
  const Operand operand = operandOf(block, inst.operand, Piece::lhs);
  const Type type = operand.type();
  const Type scalar = type.scalar();
  const bool wraps = block.op() == zir::Op::negate_wrap;
  if (!scalar.isNumber() || (!wraps && scalar.isInt() && !scalar.isSigned())) {
    fail(block, block.here(), "negation of type '{}'", type);
  }
  if (!wraps && scalar.isAnyFloat()) return negateFloat(block, operand);
  return arithmetic(block, wraps ? zir::Op::sub_wrap : zir::Op::sub,
                    {operand.with(numberOf(block.pool, type, 0)), operand});
}

Result analyzeStepType(Block& block, const zir::Unary& inst) {
  const Type type = resultOf(block, inst.operand).type();
  if (!type.isPointer()) return type;
  return type.isManyPointer() || type.isCPointer() ? block.pool.usize : block.pool.unknownType;
}

Result analyzeWithOverflow(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Operation& operation = operatorOf(block.op()).operation;
  const Operands operands = unify(block, operandsOf(block, inst));
  const Type type = operands.lhs.type();
  if (!type.scalar().isInt()) {
    fail(block, block.here(), "expected vector of integers or integer tag type, found '{}'", type);
  }
  if (operation.plain == Op::mul &&
      (isKnownZero(pool, operands.lhs.ref) || isKnownZero(pool, operands.rhs.ref))) {
    return overflowTuple(block, numberOf(pool, type, 0),
                         numberOf(pool, pool.withScalar(type, pool.boolType), 0));
  }
  if (!operands.areKnown()) requireRuntime(block, operands);
  const air::Ref wrapped = combine(block, operation.wrapping, operands.lhs.ref, operands.rhs.ref);
  return overflowTuple(block, wrapped, overflows(block, operation, operands));
}

}  // namespace kzig::sema
