/// Bitwise operators, and the builtins that count and reorder bits.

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

/// Evaluates a builtin's argument, whose lanes must be integers with a width.
Operand evaluateBits(Block& block, const zir::Body& argument) {
  const Operand operand = evaluate(block, argument);
  const Type type = operand.type();
  if (type.scalar().isInt()) return operand;
  if (type.isVector())
    fail(block, operand.location, "expected vector of integers; found vector of '{}'", type.child());
  fail(block, operand.location, "expected integer or vector, found '{}'", type);
}

/// Folds `compute` over a known operand's integers, or else emits `op`.
template <typename Compute>
air::Ref mapBits(Block& block, Op op, Type type, const Operand& operand, const Compute& compute) {
  if (const Value known = operand.value()) {
    const auto ofLane = [&](Value lane) {
      return numberOf(block.pool, type.scalar(), compute(lane.toInt()));
    };
    return foldLanes(block.pool, type, ofLane, known);
  }
  requireRuntime(block, operand.location);
  return emit(block, op, type, {operand.ref});
}

air::Ref invert(Block& block, const Operand& operand) {
  return mapBits(block, Op::bit_not, operand.type(), operand, [](const BigInt& lane) { return ~lane; });
}

}  // namespace

air::Ref logicalNot(Block& block, air::Ref operand) { return invert(block, {operand, block.here()}); }

Result analyzeBitwise(Block& block, const zir::Binary& inst) {
  const Operands written = operandsOf(block, inst);
  const Operands operands = unify(block, written);
  const Type scalar = operands.lhs.type().scalar();
  if (!scalar.isAnyInt() && !scalar.isBool()) {
    fail(block, block.here(), "invalid operands to binary bitwise expression: '{}' and '{}'",
         kindName(written.lhs.type()), kindName(written.rhs.type()));
  }
  if (!operands.areKnown()) requireRuntime(block, operands);
  Op op = Op::bit_xor;
  if (block.op() == zir::Op::bit_and) op = Op::bit_and;
  if (block.op() == zir::Op::bit_or) op = Op::bit_or;
  return combine(block, op, operands.lhs.ref, operands.rhs.ref);
}

Result analyzeNot(Block& block, const zir::Unary& inst) {
  const Operand operand = operandOf(block, inst.operand, Piece::lhs);
  const Type type = operand.type();
  const Type scalar = type.scalar();
  if (block.op() == zir::Op::bit_not) {
    if (!scalar.isInt() && !scalar.isBool())
      fail(block, operand.location, "bitwise not operation on type '{}'", type);
    return invert(block, operand);
  }
  if (!type.isVector()) return invert(block, coerce(block, operand, block.pool.boolType));
  if (!scalar.isBool()) fail(block, operand.location, "boolean not operation on type '{}'", type);
  return invert(block, operand);
}

Result analyzeBitCount(Block& block, const zir::Builtin& inst) {
  const Operand operand = evaluateBits(block, inst.arguments[0]);
  const uint32_t bits = operand.type().scalar().bits();
  const Type type = block.pool.withScalar(operand.type(), block.pool.uintHolding(bits));
  const auto count = [&](Op op, uint64_t (BigInt::*counter)(uint64_t) const) {
    return mapBits(block, op, type, operand, [&](const BigInt& lane) { return (lane.*counter)(bits); });
  };
  if (block.op() == zir::Op::clz) return count(Op::clz, &BigInt::countLeadingZeros);
  if (block.op() == zir::Op::ctz) return count(Op::ctz, &BigInt::countTrailingZeros);
  return count(Op::pop_count, &BigInt::popCount);
}

Result analyzeBitOrder(Block& block, const zir::Builtin& inst) {
  const Operand operand = evaluateBits(block, inst.arguments[0]);
  const Type type = operand.type();
  const uint32_t bits = type.scalar().bits();
  if (block.op() == zir::Op::bit_reverse) {
    return mapBits(block, Op::bit_reverse, type, operand,
                   [&](const BigInt& lane) { return lane.bitReverse(bits, false); });
  }
  if (bits % 8 != 0) {
    fail(block, operand.location,
         "@byteSwap requires the number of bits to be evenly divisible by 8, but {} has {} bits",
         type.scalar(), bits);
  }
  return mapBits(block, Op::byte_swap, type, operand,
                 [&](const BigInt& lane) { return lane.byteSwap(bits, false); });
}

}  // namespace kzig::sema
