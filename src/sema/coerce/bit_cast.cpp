/// Values as their logical bits: `@bitCast`, and the fields of packed types.

#include <span>
#include <vector>

#include "sema/coerce/conversions.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/operators.h"
#include "sema/types/types.h"

namespace kzig::sema {
namespace {

using air::Op;

/// Carries a known value to another type, one scalar at a time, in time that is linear in its size.
class BitQueue {
 public:
  BitQueue(Pool& pool, uint64_t bits) : pool_(pool), bytes_(bits / 8 + 2) {}

  /// An undefined part counts as zeros.
  void push(Value value) {
    const Type type = value.type();
    if (type.bitSize() == 0) return;
    if (type.isArrayOrVector()) {
      const uint64_t count = type.length() + (type.isArray() && type.sentinel() ? 1 : 0);
      for (uint64_t i = 0; i < count; ++i) push(pool_.part(value, i));
      return;
    }
    if (!value.isUndefined()) {
      const std::span<uint8_t> window = windowAt(written_, type.bitSize());
      const uint8_t earlier = window.front();
      (pool_.toBits(value) << (written_ % 8)).toBytes(window);
      window.front() |= earlier;
    }
    written_ += type.bitSize();
  }

  Value pop(Type type) {
    if (type.bitSize() == 0) return pool_.onlyValue(type);
    if (type.isArrayOrVector()) {
      std::vector<Value> elements(type.length());
      for (Value& element : elements) element = pop(type.child());
      if (type.isArray() && type.sentinel()) read_ += type.child().bitSize();
      return pool_.aggregate(type, elements);
    }
    const uint64_t skipped = read_ % 8;
    const BigInt bits = BigInt::fromBytes(windowAt(read_, type.bitSize()), skipped + type.bitSize(), false);
    read_ += type.bitSize();
    return pool_.fromBits(type, bits >> skipped);
  }

 private:
  /// The bytes that hold a range of bits.
  std::span<uint8_t> windowAt(uint64_t start, uint64_t width) {
    return std::span(bytes_).subspan(start / 8, (start % 8 + width + 7) / 8);
  }

  Pool& pool_;
  std::vector<uint8_t> bytes_;
  uint64_t written_ = 0;
  uint64_t read_ = 0;
};

Value bitCastKnown(const Block& block, Value value, Type type) {
  Pool& pool = block.pool;
  if (type.bitSize() == 0) return pool.onlyValue(type);
  if (value.isUndefined()) return pool.undefined(type);
  if (!type.isArrayOrVector() && !value.type().isArrayOrVector())
    return pool.fromBits(type, pool.toBits(value));
  checkKnownBits(block, type.bitSize());
  BitQueue queue(pool, type.bitSize());
  queue.push(value);
  return queue.pop(type);
}

Type unsignedOfWidth(Pool& pool, Type type) {
  return pool.intType(static_cast<uint32_t>(type.bitSize()), false);
}

bool hasLogicalBits(Block& block, Type type, Location where) {
  if (type.isArrayOrVector()) return hasLogicalBits(block, type.child(), where);
  if (type.is(TypeKind::enum_)) {
    resolveLayout(block, type, where);
    return type.container().hasWrittenBacking;
  }
  return type.isInt() || type.isFloat() || type.isBool() || type.isVoid() || type.isPacked();
}

bool holdsPointers(Type type) { return type.scalar().isPointer() || type.scalar().isAddress(); }

void checkBitCast(Block& block, Type to, const Operand& operand) {
  const Type from = operand.type();
  const Location here = block.here();
  if (!hasLogicalBits(block, to, here)) {
    Error error(block, here, "cannot @bitCast to '{}'", to);
    if (holdsPointers(to) && from.isAnyInt()) error.note(here, "use @ptrFromInt to cast from '{}'", from);
    if (holdsPointers(to) && from.isPointer()) error.note(here, "use @ptrCast to cast from '{}'", from);
    error.noteDeclaration(to).raise();
  }
  if (!hasLogicalBits(block, from, operand.location)) {
    Error error(block, operand.location, "cannot @bitCast from '{}'", from);
    if (holdsPointers(from) && to.isInt())
      error.note(operand.location, "use @intFromPtr to cast to '{}'", to);
    error.noteDeclaration(from).raise();
  }
  resolveLayout(block, to, here);
  resolveLayout(block, from, operand.location);
  if (to.bitSize() != from.bitSize()) {
    fail(block, here,
         "@bitCast size mismatch: destination type '{}' has {} bits but source type '{}' has {} bits", to,
         to.bitSize(), from, from.bitSize());
  }
}

}  // namespace

air::Ref bitCast(Block& block, air::Ref operand, Type type) {
  if (operand.type() == type) return operand;
  if (operand.value()) return bitCastKnown(block, operand.value(), type);
  return emit(block, Op::bit_cast, type, {operand});
}

air::Ref extractBits(Block& block, air::Ref host, uint64_t offset, Type type) {
  Pool& pool = block.pool;
  if (type.bitSize() == 0) return pool.onlyValue(type);
  if (isKnownUndefined(host)) return pool.undefined(type);
  if (host.value()) return pool.fromBits(type, pool.toBits(host.value()) >> offset);
  const air::Ref lowered =
      shiftBy(block, Op::shr, bitCast(block, host, unsignedOfWidth(pool, host.type())), offset);
  return bitCast(block, resizeInt(block, lowered, unsignedOfWidth(pool, type)), type);
}

air::Ref insertBits(Block& block, air::Ref host, uint64_t offset, air::Ref value) {
  Pool& pool = block.pool;
  const Type type = host.type();
  const uint64_t width = value.type().bitSize();
  if (width == 0) return host;
  if (width == type.bitSize()) return bitCast(block, value, type);
  if (isKnownUndefined(value)) return host;

  const Type raw = unsignedOfWidth(pool, type);
  const air::Ref widened = resizeInt(block, bitCast(block, value, unsignedOfWidth(pool, value.type())), raw);
  const air::Ref placed = shiftBy(block, Op::shl, widened, offset);
  if (isKnownUndefined(host)) return bitCast(block, placed, type);

  const Value mask = numberOf(pool, raw, ~(BigInt::maxOf(width, false) << offset));
  const air::Ref rest = combine(block, Op::bit_and, bitCast(block, host, raw), mask);
  return bitCast(block, isKnownZero(pool, rest) ? placed : combine(block, Op::bit_or, rest, placed), type);
}

Result analyzeBitCast(Block& block, const zir::Builtin& inst) {
  const Type type = castResultType(block, inst.resultType);
  const Operand operand = evaluate(block, inst.arguments[0]);
  checkBitCast(block, type, operand);
  if (!operand.value()) requireRuntime(block, operand.location);
  if (!type.is(TypeKind::enum_)) return bitCast(block, operand.ref, type);
  return enumFromBacking(block, operand.with(bitCast(block, operand.ref, type.backingInt())), type);
}

}  // namespace kzig::sema
