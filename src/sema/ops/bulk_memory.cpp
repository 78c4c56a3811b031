/// `@memcpy`, `@memmove`, `@memset` and `@prefetch`.

#include "sema/coerce/coerce.h"
#include "sema/coerce/pointer_cast_rules.h"
#include "sema/comptime/comptime_memory.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/core/safety.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/ops/memory.h"
#include "sema/types/types.h"

namespace kzig::sema {
namespace {

/// An operand that points to a run of elements.
struct Run {
  Operand operand;
  Type element;
  /// Nothing for a many-item or C pointer.
  air::Ref length;
};

Run expectRun(Block& block, const Operand& operand) {
  const Type type = operand.type();
  if (!type.isPointer() || (type.isSinglePointer() && !type.child().isArray())) {
    Error(block, operand.location, "type '{}' is not an indexable pointer", type)
        .note(operand.location, "operand must be a slice, a many pointer or a pointer to an array")
        .raise();
  }
  const Type element = type.isSinglePointer() ? type.child().child() : type.child();
  resolveLayout(block, element, operand.location);
  return {operand, element, lengthOf(block, operand)};
}

/// As a pointer whose pointee is the element.
Operand startOf(Block& block, const Run& run) {
  const Type type = run.operand.type();
  if (type.isSlice()) return run.operand.with(extractPart(block, run.operand.ref, Type::kPointerPart));
  PointerInfo info = type.pointer();
  info.child = run.element;
  if (type.isSinglePointer()) info.form = PointerForm::many;
  return run.operand.with(retype(block, run.operand.ref, block.pool.pointerType(info)));
}

/// A known pointer to the first `count` elements, as an array.
Value arrayPointer(Pool& pool, Value start, uint64_t count) {
  PointerInfo info = start.type().pointer();
  info.child = pool.arrayType(count, info.child);
  info.form = PointerForm::one;
  info.sentinel = {};
  return pool.pointer(pool.pointerType(info), start.address());
}

bool isEmpty(Type element, Value knownLength) {
  return element.typeClass() == TypeClass::one_value || (knownLength && knownLength.toU64() == 0);
}

/// Refuses, blaming `cause`, what cannot be done at run time either.
void requireRuntimeWrite(const Block& block, const Operand& start, Location cause) {
  requireRuntime(block, cause);
  checkRuntimeValue(block, start);
  const Type element = start.type().child();
  if (!element.isComptimeOnly()) return;
  Error(block, block.here(), "cannot store comptime-only element '{}' at runtime", element)
      .note(start.location, "operation is runtime due to destination pointer")
      .raise();
}

/// The length of a copy, which is known if either side's is.
air::Ref commonLength(Block& block, const Run& destination, const Run& source) {
  if (!destination.length && !source.length) {
    Error(block, block.here(), "unknown copy length")
        .note(destination.operand.location, "destination type '{}' provides no length",
              destination.operand.type())
        .note(source.operand.location, "source type '{}' provides no length", source.operand.type())
        .raise();
  }
  if (!destination.length || !source.length) return destination.length ? destination.length : source.length;

  const Value wanted = definedValue(block, destination.operand.with(destination.length));
  const Value found = definedValue(block, source.operand.with(source.length));
  if (wanted && found && wanted != found) {
    Error(block, block.here(), "non-matching copy lengths")
        .note(destination.operand.location, "length {} here", wanted)
        .note(source.operand.location, "length {} here", found)
        .raise();
  }
  if (!(wanted && found) && block.isSafe()) {
    check(block, compare(block, air::Op::cmp_eq, destination.length, source.length),
          Panic::copy_len_mismatch);
  }
  return found ? source.length : destination.length;
}

void checkKnownOverlap(const Block& block, Value destination, Value source, uint64_t count) {
  const Address& to = destination.address();
  const Address& from = source.address();
  const uint64_t distance = to.offset > from.offset ? to.offset - from.offset : from.offset - to.offset;
  if (to.sameBase(from) && BigInt(distance) < BigInt(count) * destination.type().child().size()) {
    fail(block, block.here(), "'@memcpy' arguments alias");
  }
}

/// The runs are apart if the distance is enough in both directions, counted with wrapping.
void checkOverlapAtRuntime(Block& block, air::Ref destination, air::Ref source, air::Ref count) {
  const Value knownSource = source.value();
  const bool isConstant = knownSource && knownSource.address().base == Address::Base::constant;
  if (isConstant || destination.type().pointer().space != source.type().pointer().space) return;

  Pool& pool = block.pool;
  const air::Ref size =
      combine(block, air::Op::mul_wrap, count, pool.usizeValue(destination.type().child().size()));
  const air::Ref to = emit(block, air::Op::int_from_ptr, pool.usize, {destination});
  const air::Ref from = emit(block, air::Op::int_from_ptr, pool.usize, {source});
  const air::Ref clearAbove =
      compare(block, air::Op::cmp_ge, combine(block, air::Op::sub_wrap, to, from), size);
  const air::Ref clearBelow =
      compare(block, air::Op::cmp_ge, combine(block, air::Op::sub_wrap, from, to), size);
  check(block, combine(block, air::Op::bit_and, clearAbove, clearBelow), Panic::memcpy_alias);
}

/// Whether the copy could be done at compile time.
bool copyKnown(Block& block, Value destination, const Operand& source, uint64_t count) {
  Pool& pool = block.pool;
  if (!isComptimeMutable(destination)) return false;
  const Value content = loadKnown(block, arrayPointer(pool, source.value(), count), source.location);
  if (!content) return false;
  const Value array = arrayPointer(pool, destination, count);
  storeKnown(block, array, pool.retype(content, array.type().child()), block.here());
  return true;
}

}  // namespace

Result analyzeCopy(Block& block, const zir::Builtin& inst) {
  const bool mayOverlap = block.op() == zir::Op::memmove;
  const Operand first = evaluate(block, inst.arguments[0]);
  const Operand second = evaluate(block, inst.arguments[1]);
  const Run destination = expectRun(block, first);
  if (first.type().pointer().isConst) fail(block, first.location, "cannot copy to constant pointer");
  const Run source = expectRun(block, second);
  const air::Ref length = commonLength(block, destination, source);
  if (!isSameRepresentation(block, destination.element, source.element, false, block.here())) {
    fail(block, block.here(), "pointer element type '{}' cannot coerce into element type '{}'",
         source.element, destination.element);
  }
  const Value count = definedValue(block, {length, block.here()});
  if (isEmpty(destination.element, count)) return block.pool.voidValue;

  const Operand to = startOf(block, destination);
  const Operand from = startOf(block, source);
  const Value knownTo = definedValue(block, to);
  const Value knownFrom = definedValue(block, from);
  if (knownTo && knownFrom && count) {
    if (!mayOverlap) checkKnownOverlap(block, knownTo, knownFrom, count.toU64());
    if (copyKnown(block, knownTo, from, count.toU64())) return block.pool.voidValue;
  }

  requireRuntimeWrite(block, to, knownTo && isComptimeMutable(knownTo) ? from.location : to.location);
  checkRuntimeValue(block, from);
  if (!mayOverlap && block.isSafe()) checkOverlapAtRuntime(block, to.ref, from.ref, length);
  return emit(block, mayOverlap ? air::Op::memmove : air::Op::memcpy, block.pool.voidType,
              {to.ref, from.ref, length});
}

Result analyzeMemset(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Operand first = evaluate(block, inst.arguments[0]);
  const Run destination = expectRun(block, first);
  if (first.type().pointer().isConst) fail(block, first.location, "cannot memset constant pointer");
  if (!destination.length) {
    Error(block, block.here(), "unknown @memset length")
        .note(first.location, "destination type '{}' provides no length", first.type())
        .raise();
  }
  const Operand element = evaluateAs(block, inst.arguments[1], destination.element);
  const Value count = definedValue(block, first.with(destination.length));
  if (isEmpty(destination.element, count)) return pool.voidValue;

  const Operand to = startOf(block, destination);
  const Value knownTo = definedValue(block, to);
  const bool isMutable = knownTo && isComptimeMutable(knownTo);
  if (isMutable && count && element.value()) {
    const Value array = arrayPointer(pool, knownTo, count.toU64());
    storeKnown(block, array, pool.repeated(array.type().child(), element.value()), block.here());
    return pool.voidValue;
  }
  requireRuntimeWrite(block, to, isMutable ? element.location : to.location);
  checkRuntimeValue(block, element);
  return emit(block, air::Op::memset, pool.voidType, {to.ref, element.ref, destination.length});
}

Result analyzePrefetch(Block& block, const zir::Builtin& inst) {
  const Operand pointer = evaluate(block, inst.arguments[0]);
  expectPointer(block, pointer.type(), pointer.location);
  const Value options = evaluateDefined(block, inst.arguments[1], langType(block, "PrefetchOptions"),
                                        "prefetch options must be comptime-known");
  const auto option = [&](std::string_view name) {
    return definedField(block, options, name, block.here(Piece::item, 1)).toU64();
  };
  const uint64_t hints = option("rw") | option("locality") << 1 | option("cache") << 3;
  if (block.isComptime()) return block.pool.voidValue;

  air::Ref address = pointer.ref;
  if (pointerIn(pointer.type()).isSlice()) {
    if (pointer.type().isOptional()) address = extractPart(block, address, Type::kPayloadPart);
    address = extractPart(block, address, Type::kPointerPart);
  }
  return emit(block, air::Op::prefetch, block.pool.voidType, {address}, {.number = hints});
}

}  // namespace kzig::sema
