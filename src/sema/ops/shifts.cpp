/// The shift operators and builtins.

#include <algorithm>
#include <bit>

#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/safety.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/operators.h"

namespace kzig::sema {
namespace {

using air::Op;

/// The type of the amounts by which a value of `type` can be shifted.
Type amountType(const Block& block, Type type, Location where) {
  const Type scalar = type.scalar();
  if (!scalar.isAnyInt())
    fail(block, where, "bit shifting operation expected integer type, found '{}'", scalar);
  if (!scalar.isInt()) return type;
  return block.pool.withScalar(type, block.pool.uintHolding(std::max(scalar.bits(), 1U) - 1));
}

void requireKnownAmount(const Block& block, const Operands& operands) {
  if (operands.lhs.type().is(TypeKind::comptime_int) && !operands.rhs.value()) {
    fail(block, block.here(),
         "LHS of shift must be a fixed-width integer type, or RHS must be comptime-known");
  }
}

/// Checks the lanes of an amount that are known and defined. `isBounded` asks that they be below the width.
void checkKnownAmount(const Block& block, const Operands& operands, bool isBounded) {
  if (!operands.rhs.value()) return;
  const Type type = operands.lhs.type();
  const Location where = operands.rhs.location;
  visitLanes(block.pool, operands.rhs.value(), [&](Lane lane, Value element) {
    if (element.isUndefined()) return;
    const BigInt amount = element.toInt();
    if (amount.isNegative())
      raiseInLane(Error(block, where, "shift by negative amount '{}'", amount), where, lane);
    if (type.is(TypeKind::comptime_int)) {
      if (amount.toU64()) return;
      fail(block, where, "this implementation only supports comptime shift amounts of up to 2^64 - 1 bits");
    }
    if (isBounded && !amount.isZero() && amount >= type.scalar().bits()) {
      raiseInLane(Error(block, where, "shift amount '{}' is too large for operand type '{}'", amount, type),
                  where, lane);
    }
  });
}

/// `number << count` in full.
BigInt raise(const Block& block, const BigInt& number, uint64_t count) {
  if (number.isZero()) return number;
  checkKnownBits(block, BigInt(count) + number.bitsNeeded(true));
  return number << count;
}

/// `op` is `shl` or `shr`. The amount is in range.
air::Ref shift(Block& block, Op op, air::Ref operand, air::Ref amount) {
  Pool& pool = block.pool;
  const Type type = operand.type();
  if (operand.value() && amount.value()) {
    const auto compute = [&](Value lane, Value count) {
      return numberOf(
          pool, type.scalar(),
          op == Op::shl ? raise(block, lane.toInt(), count.toU64()) : lane.toInt() >> count.toU64());
    };
    return foldLanes(pool, type, compute, operand.value(), amount.value());
  }
  if (isKnownZero(pool, operand) || isKnownZero(pool, amount)) return operand;
  return emit(block, op, type, {operand, amount});
}

/// Coerces the amount of a shift that does not saturate, and checks both operands.
Operands checkedOperands(Block& block, const Operands& written) {
  const Type type = amountType(block, written.lhs.type(), written.lhs.location);
  requireKnownAmount(block, written);
  const Operands operands = {written.lhs, coerce(block, written.rhs, type)};
  rejectUndefinedLanes(block, operands.lhs);
  rejectUndefinedLanes(block, operands.rhs);
  checkKnownAmount(block, operands, true);
  if (operands.areKnown()) return operands;

  requireRuntime(block, operands);
  const uint32_t bits = operands.lhs.type().scalar().bits();
  if (block.isSafe() && !operands.rhs.value() && !std::has_single_bit(bits)) {
    check(block, compare(block, Op::cmp_lt, operands.rhs.ref, numberOf(block.pool, type, bits)),
          Panic::shift_rhs_too_big);
  }
  return operands;
}

/// Compares the operand with the result of `op` shifted back. They differ where bits were lost.
air::Ref compareRoundTrip(Block& block, Op comparison, Op op, const Operands& operands, air::Ref result) {
  const air::Ref back = shift(block, op == Op::shl ? Op::shr : Op::shl, result, operands.rhs.ref);
  return compare(block, comparison, back, operands.lhs.ref);
}

Value shiftKnownExactly(const Block& block, Op op, const Operands& operands) {
  const Type type = operands.lhs.type();
  const auto compute = [&](Lane lane, Value element, Value amount) {
    const BigInt number = element.toInt();
    const uint64_t count = amount.toU64();
    if (op == Op::shl) return exactInteger(block, type.scalar(), raise(block, number, count), lane);
    if (!number.isZero() && number.countTrailingZeros(number.bitsNeeded(true)) < count) {
      raiseInLane(Error(block, block.here(), "exact shift shifted out 1 bits"), operands.rhs.location, lane);
    }
    return block.pool.integer(type.scalar(), number >> count);
  };
  return mapLanes(block.pool, type, compute, operands.lhs.value(), operands.rhs.value());
}

air::Ref shiftExactly(Block& block, Op op, const Operands& operands) {
  if (operands.areKnown()) return shiftKnownExactly(block, op, operands);
  const air::Ref result = shift(block, op, operands.lhs.ref, operands.rhs.ref);
  if (block.isSafe()) {
    check(block, compareRoundTrip(block, Op::cmp_eq, op, operands, result),
          op == Op::shl ? Panic::shl_overflow : Panic::shr_overflow);
  }
  return result;
}

air::Ref shiftWithOverflow(Block& block, const zir::Builtin& inst) {
  const Operands written = operandsOf(block, inst);
  const Type type = written.lhs.type();
  checkSameShape(block, block.here(), type, written.lhs.location, written.rhs.type(), written.rhs.location);
  if (amountType(block, type, block.here()).is(TypeKind::comptime_int)) {
    fail(block, block.here(), "expected vector of integers or integer tag type, found '{}'", type);
  }
  const Operands operands = checkedOperands(block, written);
  const air::Ref wrapped = shift(block, Op::shl, operands.lhs.ref, operands.rhs.ref);
  return overflowTuple(block, wrapped, compareRoundTrip(block, Op::cmp_ne, Op::shl, operands, wrapped));
}

void checkSaturatingOperands(const Block& block, const Operands& operands) {
  const Operand& amount = operands.rhs;
  amountType(block, operands.lhs.type(), operands.lhs.location);
  checkSameShape(block, block.here(), operands.lhs.type(), operands.lhs.location, amount.type(),
                 amount.location);
  const Type scalar = amount.type().scalar();
  if (!scalar.isAnyInt()) fail(block, amount.location, "expected integer type, found '{}'", scalar);
  requireKnownAmount(block, operands);
  if (scalar.isSigned() && !amount.value())
    fail(block, amount.location, "shift by signed type '{}'", amount.type());
  checkKnownAmount(block, operands, false);
}

air::Ref shiftSaturating(Block& block, const Operands& operands) {
  checkSaturatingOperands(block, operands);
  Pool& pool = block.pool;
  const Type type = operands.lhs.type();
  const Type scalar = type.scalar();
  if (operands.hasUndefinedSide()) return pool.undefined(type);
  if (!scalar.isInt()) return shift(block, Op::shl, operands.lhs.ref, operands.rhs.ref);

  air::Ref amount = operands.rhs.ref;
  if (amount.value()) {
    // Every amount from the width upwards has the same effect.
    const Type counter = pool.uintHolding(scalar.bits());
    const auto clamp = [&](Value lane) {
      return pool.integer(counter, std::min(lane.toInt(), BigInt(scalar.bits())));
    };
    amount = foldLanes(pool, pool.withScalar(type, counter), clamp, amount.value());
  }
  if (operands.areKnown()) {
    const auto compute = [&](Value lane, Value count) {
      return pool.integer(scalar, (lane.toInt() << count.toU64()).saturate(scalar.bits(), scalar.isSigned()));
    };
    return foldLanes(pool, type, compute, operands.lhs.value(), amount.value());
  }
  if (isKnownZero(pool, operands.lhs.ref) || isKnownZero(pool, amount)) return operands.lhs.ref;
  requireRuntime(block, operands);
  return emit(block, Op::shl_sat, type, {operands.lhs.ref, amount});
}

}  // namespace

air::Ref shiftBy(Block& block, Op op, air::Ref operand, uint64_t count) {
  return shift(block, op, operand,
               numberOf(block.pool, amountType(block, operand.type(), block.here()), count));
}

Result analyzeShift(Block& block, const zir::Binary& inst) {
  const Operands written = operandsOf(block, inst);
  if (block.op() == zir::Op::shl_sat) return shiftSaturating(block, written);
  const Operands operands = checkedOperands(block, written);
  return shift(block, block.op() == zir::Op::shl ? Op::shl : Op::shr, operands.lhs.ref, operands.rhs.ref);
}

Result analyzeShiftBuiltin(Block& block, const zir::Builtin& inst) {
  if (block.op() == zir::Op::shl_with_overflow) return shiftWithOverflow(block, inst);
  const Operand operand = evaluate(block, inst.arguments[0]);
  const Operand amount =
      evaluate(block, inst.arguments[1], amountType(block, operand.type(), operand.location));
  return shiftExactly(block, block.op() == zir::Op::shl_exact ? Op::shl : Op::shr,
                      checkedOperands(block, {operand, amount}));
}

Result analyzeShiftAmountType(Block& block, const zir::Unary& inst) {
  return amountType(block, resultOf(block, inst.operand).type(), block.here(Piece::lhs));
}

}  // namespace kzig::sema
