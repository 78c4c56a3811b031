#include "sema/ops/composite.h"

#include <algorithm>
#include <vector>

#include "sema/comptime/comptime_memory.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/ops/addressing.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/memory.h"
#include "sema/types/fields.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

/// The aggregate of the known parts, with the others undefined.
Value knownParts(Pool& pool, Type type, std::span<const air::Ref> parts) {
  std::vector<Value> values;
  values.reserve(parts.size());
  for (const air::Ref part : parts)
    values.push_back(part.value() ? part.value() : pool.undefined(part.type()));
  return pool.aggregate(type, values);
}

air::Ref packFields(Block& block, Type type, std::span<const air::Ref> parts) {
  air::Ref host = knownParts(block.pool, type, parts);
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].value()) host = insertBits(block, host, type.fields()[i].offset, parts[i]);
  }
  return host;
}

/// The tag of a union in which just one field can be active; no value for any other.
Value onlyTag(Type type) {
  const std::optional<uint32_t> field = type.container().onlyField;
  return field ? type.fields()[*field].value : Value();
}

/// No value if that needs the bytes of a pointer.
Value partOfKnownUnion(Block& block, Value whole, uint64_t index) {
  const Type type = whole.type();
  if (index == Type::kTagPart) return type.fields()[whole.activeField()].value;
  if (index == whole.activeField()) return whole.payload();
  if (type.container().layout != ContainerLayout::extern_) return block.pool.undefined(type.part(index).type);
  // The bytes of one field are read as another.
  const Operand copy = {constantPointer(block.pool, whole), block.here()};
  return loadKnown(block, partPointer(block, copy, index).value(), copy.location);
}

/// A part that is not active is undefined.
Value partOfKnownWrapper(Pool& pool, Value whole, uint64_t index) {
  const bool hasPayload = whole.kind() == ValueKind::wrapped;
  const Type type = whole.type().part(index).type;
  if (index == Type::kPayloadPart) return hasPayload ? whole.payload() : pool.undefined(type);
  if (whole.type().isOptional()) return pool.boolean(hasPayload);
  return hasPayload ? pool.undefined(type) : pool.error(type, whole.name());
}

Value partOfKnown(Block& block, Value whole, uint64_t index) {
  const Type type = whole.type();
  const bool isUnion = type.is(TypeKind::union_) && !type.isPacked();
  if (!isUnion && !type.isOptional() && !type.isErrorUnion()) return block.pool.part(whole, index);
  if (whole.isUndefined()) {
    const Type part = type.part(index).type;
    return part.typeClass() == TypeClass::one_value ? block.pool.onlyValue(part) : block.pool.undefined(part);
  }
  return isUnion ? partOfKnownUnion(block, whole, index) : partOfKnownWrapper(block.pool, whole, index);
}

/// Whether the optional or C pointer holds the address of a weak symbol, which the linker may leave null.
bool isWeakAddress(Value value) {
  const Value pointer =
      value.kind() == ValueKind::wrapped && value.type().isAddress() ? value.payload() : value;
  if (pointer.kind() != ValueKind::pointer) return false;
  const Address& address = pointer.address();
  const Symbol* symbol =
      address.global != nullptr ? static_cast<const Symbol*>(address.global) : address.function;
  return symbol != nullptr && symbol->isExtern() && symbol->external.linkage == Linkage::weak;
}

bool isKnownNull(const Block& block, Value value) {
  if (!value.type().isCPointer()) return value.isNull();
  const Address& address = value.address();
  return address.base == Address::Base::integer &&
         address.offset == block.pool.target.nullAddress(value.type().pointer().space);
}

/// Tests a run-time optional or error union where it is, so that its payload is not copied.
air::Ref emitTest(Block& block, Result wrapper, air::Op ofValue, air::Op ofPlace, Location where) {
  requireRuntime(block, where);
  air::Ref value = wrapper.ref();
  if (wrapper.isPlace()) {
    value =
        wrapper.type().isAddress() ? load(block, {wrapper.ref(), where}) : heldValue(block, wrapper.ref());
  }
  return value ? emit(block, ofValue, block.pool.boolType, {value})
               : emit(block, ofPlace, block.pool.boolType, {wrapper.ref()});
}

/// A part that tells which other part is active.
air::Ref discriminantOf(Block& block, Result whole, uint32_t index, Location where) {
  if (const Value outline = outlineOf(block, whole, where)) {
    if (outline.isUndefined()) failUndefined(block, where);
    return partOfKnown(block, outline, index);
  }
  return partOf(block, whole, index, zir::Access::value, where).ref();
}

}  // namespace

air::Ref makeAggregate(Block& block, Type type, std::span<const air::Ref> parts) {
  resolveLayout(block, type, block.here());
  if (std::ranges::all_of(parts, [](air::Ref part) { return part.inst() == nullptr; })) {
    return knownParts(block.pool, type, parts);
  }
  return type.isPacked() ? packFields(block, type, parts) : emit(block, air::Op::aggregate, type, parts);
}

air::Ref makeSlice(Block& block, Type type, air::Ref start, air::Ref length) {
  const air::Ref pointer = repoint(block, start, type.part(Type::kPointerPart).type);
  if (pointer.value() && length.value()) return block.pool.slice(type, pointer.value(), length.value());
  return emit(block, air::Op::aggregate, type, {pointer, length});
}

air::Ref makeUnion(Block& block, Type type, uint32_t field, air::Ref payload) {
  if (const Value known = payload.value()) return block.pool.unionValue(type, field, known);
  if (type.isPacked()) return bitCast(block, payload, type);
  return emit(block, air::Op::union_init, type, {payload}, {.number = field});
}

air::Ref makeSplat(Block& block, Type type, air::Ref element) {
  resolveLayout(block, type, block.here());
  if (type.length() == 0) return block.pool.aggregate(type, {});
  if (const Value known = element.value()) return block.pool.repeated(type, known);
  return emit(block, air::Op::splat, type, {element});
}

air::Ref wrapPayload(Block& block, Type type, air::Ref payload) {
  if (const Value known = payload.value()) return block.pool.wrapped(type, known);
  return emit(block, air::Op::wrap_payload, type, {payload});
}

air::Ref wrapError(Block& block, Type type, air::Ref error) {
  const Value known = error.value();
  if (!known) return emit(block, air::Op::wrap_error, type, {error});
  return known.isUndefined() ? block.pool.undefined(type) : block.pool.error(type, known.name());
}

air::Ref extractPart(Block& block, air::Ref whole, uint64_t index) {
  const Type type = whole.type();
  resolveLayout(block, type, block.here());
  if (type.is(TypeKind::struct_) && type.fields()[index].isComptime) {
    resolveDefaults(block, type, block.here());
    return type.fields()[index].value;
  }
  if (type.isArray() && index == type.length()) return type.sentinel();
  if (type.is(TypeKind::union_) && index == Type::kTagPart && onlyTag(type)) return onlyTag(type);
  if (const Value known = whole.value()) {
    if (const Value part = partOfKnown(block, known, index)) return part;
    return partOf(block, Result::place(constantPointer(block.pool, known)), index, zir::Access::value,
                  block.here())
        .ref();
  }

  if (type.isPacked()) {
    const Field& field = type.fields()[index];
    if (field.type.typeClass() == TypeClass::one_value) return block.pool.onlyValue(field.type);
    return extractBits(block, whole, field.offset, field.type);
  }
  if (const air::Inst* made = whole.inst();
      made->op == air::Op::aggregate && type.isTuple() && !made->operands[index].value()) {
    return made->operands[index];
  }
  const Type part = type.part(index).type;
  if (part.typeClass() == TypeClass::no_values) {
    emitExit(block, air::Op::unreachable);
    leave();
  }
  return emitSelection(block, air::Op::extract, part, {whole}, {.number = index});
}

air::Ref isNull(Block& block, Result optional, Location where) {
  const Type type = optional.type();
  if (type.is(TypeKind::null)) return block.pool.trueValue;
  if (const Value outline = outlineOf(block, optional, where); outline && !isWeakAddress(outline)) {
    if (outline.isUndefined()) failUndefined(block, where);
    return block.pool.boolean(isKnownNull(block, outline));
  }
  if (type.isOptional() && type.child().typeClass() == TypeClass::no_values) return block.pool.trueValue;
  return emitTest(block, optional, air::Op::is_null, air::Op::is_null_at, where);
}

air::Ref isError(Block& block, Result operand, Location where) {
  Pool& pool = block.pool;
  const Type type = operand.type();
  if (!type.isErrorUnion()) return pool.boolean(type.isErrorSet());
  if (const Value outline = outlineOf(block, operand, where)) return pool.boolean(outline.isError());

  if (const air::Inst* inst = operand.ref().inst(); inst != nullptr && !operand.isPlace()) {
    if (inst->op == air::Op::wrap_payload) return pool.falseValue;
    if (inst->op == air::Op::wrap_error) return pool.trueValue;
  }
  if (type.child().typeClass() == TypeClass::no_values) return pool.trueValue;
  if (isEmptyErrorSet(block, type.errorSetType(), where)) return pool.falseValue;
  return emitTest(block, operand, air::Op::is_error, air::Op::is_error_at, where);
}

air::Ref errorOf(Block& block, Result errorUnion, Location where) {
  return discriminantOf(block, errorUnion, Type::kErrorPart, where);
}

air::Ref tagOf(Block& block, Result tagged, Location where) {
  resolveLayout(block, tagged.type(), where);
  if (const Value tag = onlyTag(tagged.type())) return tag;
  return discriminantOf(block, tagged, Type::kTagPart, where);
}

Result payloadOf(Block& block, Result wrapper, zir::Access access, Location where) {
  if (!wrapper.type().isCPointer()) return partOf(block, wrapper, Type::kPayloadPart, access, where);
  return read(block, wrapper, where);
}

}  // namespace kzig::sema
