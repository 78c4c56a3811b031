#include "sema/ops/memory.h"

#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/comptime/comptime_memory.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/safety.h"
#include "sema/gpu/spirv.h"
#include "sema/ops/addressing.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

/// For a pointer into a packed value or a vector: one to the whole integer or vector.
air::Ref hostPointer(const Block& block, air::Ref pointer) {
  Pool& pool = block.pool;
  const PointerInfo& info = pointer.type().pointer();
  const Type host = info.lane == PointerInfo::kNoLane ? pool.intType(info.hostSize * 8, false)
                                                      : pool.vectorType(info.hostSize, info.child);
  return repoint(block, pointer, pool.pointerType(pointerTo(host, info)));
}

air::Ref emitLoad(Block& block, air::Ref pointer) {
  const PointerInfo& info = pointer.type().pointer();
  if (info.hostSize == 0) return emit(block, air::Op::load, info.child, {pointer});
  const air::Ref host = emitLoad(block, hostPointer(block, pointer));
  if (info.lane != PointerInfo::kNoLane) return extractPart(block, host, info.lane);
  return extractBits(block, host, info.bitOffset, info.child);
}

void emitStore(Block& block, air::Ref pointer, air::Ref value) {
  const PointerInfo& info = pointer.type().pointer();
  if (info.hostSize == 0) {
    emit(block, air::Op::store, block.pool.voidType, {pointer, value});
    return;
  }
  // Whatever bits are there already will do, and undefined ones would spread to their neighbours.
  if (value.value() && value.value().isUndefined()) return;

  const air::Ref target = hostPointer(block, pointer);
  const air::Ref host = emitLoad(block, target);
  emitStore(block, target,
            info.lane == PointerInfo::kNoLane
                ? insertBits(block, host, info.bitOffset, value)
                : emit(block, air::Op::insert_lane, host.type(), {host, value}, {.number = info.lane}));
}

/// An element of a constant array, read without interning a pointer to it. No value in any other case.
Value constantElement(Pool& pool, Value sequence, uint64_t index) {
  const Value start = sequence.type().isSlice() ? pool.part(sequence, Type::kPointerPart) : sequence;
  if (start.isUndefined() || start.address().base != Address::Base::constant) return {};
  const Address& address = start.address();
  const Type array = address.constant.type();
  if (!array.isArray() || array.child() != elementType(sequence.type()) || !array.hasLayout()) return {};

  const uint64_t stride = array.child().size();
  if (stride == 0 || address.offset % stride != 0) return {};
  const uint64_t first = address.offset / stride;
  const bool isInside = first < array.length() && index < array.length() - first;
  return isInside ? pool.part(address.constant, first + index) : Value();
}

Value arrayOfLanes(Pool& pool, Value vector) {
  std::vector<Value> lanes(vector.type().length());
  for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = pool.part(vector, i);
  return pool.aggregate(pool.arrayType(lanes.size(), vector.type().child()), lanes);
}

/// Of an array or vector value.
air::Ref elementAtRuntimeIndex(Block& block, const Operand& sequence, air::Ref index) {
  const Type type = sequence.type();
  if (const Value known = sequence.value()) {
    const Value table =
        constantPointer(block.pool, type.isVector() ? arrayOfLanes(block.pool, known) : known);
    return load(block, sequence.with(elementPointer(block, sequence.with(table), index)));
  }
  air::Ref array = sequence.ref;
  if (type.isVector()) {
    array = emit(block, air::Op::repack, block.pool.arrayType(type.length(), type.child()), {array});
  }
  return emitSelection(block, air::Op::array_element, type.child(), {array, index});
}

}  // namespace

air::Ref load(Block& block, const Operand& pointer) {
  const Type type = pointer.type().child();
  const Location where = pointer.location;
  if (type.is(TypeKind::opaque)) {
    Error(block, where, "cannot load opaque type '{}'", type).noteDeclaration(type).raise();
  }
  if (isRuntimeArray(type)) fail(block, where, "cannot load SPIR-V runtime array value");
  resolveLayout(block, type, where);
  if (type.typeClass() == TypeClass::one_value) return block.pool.onlyValue(type);
  if (type.typeClass() == TypeClass::no_values) {
    if (block.isComptime()) fail(block, where, "cannot load uninstantiable type '{}'", type);
    emitIllegal(block, Panic::load_uninstantiable_type);
    leave();
  }

  if (const Value known = definedValue(block, pointer)) {
    if (const Value folded = loadKnown(block, known, where)) return folded;
  }
  if (const air::Ref held = heldValue(block, pointer.ref)) return held;

  if (type.isComptimeOnly()) {
    Error(block, where, "cannot load comptime-only type '{}'", type)
        .note(where, "pointer of type '{}' is runtime-known", pointer.type())
        .raise();
  }
  if (pointer.type().pointer().isVolatile) requireRuntime(block, where);
  Block runtime = atRuntime(block);
  return emitLoad(runtime, pointer.ref);
}

void store(Block& block, const Operand& pointer, const Operand& value) {
  const Location where = pointer.location;
  if (pointer.type().pointer().isConst) fail(block, where, "cannot assign to constant");
  const Type type = pointer.type().child();
  resolveLayout(block, type, where);
  const Operand stored = coerce(block, value, type);

  if (type.typeClass() == TypeClass::one_value) return;
  if (const Value known = definedValue(block, pointer); known && isComptimeMutable(known)) {
    if (!stored.value()) fail(block, where, "cannot store runtime value in compile time variable");
    storeKnown(block, known, stored.value(), where);
    return;
  }
  if (type.isComptimeOnly()) {
    Error(block, block.here(), "cannot store comptime-only type '{}' at runtime", type)
        .note(where, "operation is runtime due to this pointer")
        .raise();
  }
  requireRuntime(block, where);
  checkRuntimeValue(block, stored);
  emitStore(block, pointer.ref, stored.ref);
}

air::Ref elementValue(Block& block, const Operand& sequence, air::Ref index) {
  const Type type = sequence.type();
  const Value position = index.value();
  if (!type.isPointer()) {
    return position ? extractPart(block, sequence.ref, position.toU64())
                    : elementAtRuntimeIndex(block, sequence, index);
  }

  const Value known = sequence.value();
  const bool pointsToElements = !type.isSinglePointer() || type.child().isArray();
  if (known && position && pointsToElements) {
    if (const Value element = constantElement(block.pool, known, position.toU64())) return element;
  }
  // A lane has no address that the program could compute.
  if (!position && !pointsToElements) {
    return elementAtRuntimeIndex(block, sequence.with(load(block, sequence)), index);
  }
  return load(block, sequence.with(elementPointer(block, sequence, index)));
}

air::Ref lengthOf(Block& block, const Operand& sequence) {
  const bool isIndirect = sequence.type().isSinglePointer();
  const Type type = isIndirect ? sequence.type().child() : sequence.type();
  if (type.isArrayOrVector() || type.isTuple()) return block.pool.usizeValue(type.length());
  if (!type.isSlice()) return {};
  const Result slice = isIndirect ? Result::place(sequence.ref) : Result(sequence);
  return partOf(block, slice, Type::kLengthPart, zir::Access::value, sequence.location).ref();
}

}  // namespace kzig::sema
