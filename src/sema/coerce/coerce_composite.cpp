/// Coercion to arrays, vectors, tuples, enums and unions.

#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/coerce/coercion.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/ops/composite.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

// ---- Arrays, vectors and tuples

void checkComptimeField(const Block& block, const Operand& part, const Field& field) {
  if (requireKnown(block, part, "value stored to a comptime field must be comptime-known") != field.value) {
    fail(block, part.location,
         "value stored in comptime field does not match the default value of the field");
  }
}

/// Between types of one length.
air::Ref coerceEachPart(const Coercion& coercion) {
  Block& block = coercion.block;
  const Operand& whole = coercion.operand;
  const Type to = coercion.to;
  resolveLayout(block, whole.type(), whole.location);
  resolveLayout(block, to, whole.location);

  std::vector<air::Ref> parts;
  parts.reserve(to.length());
  for (uint64_t index = 0; index < to.length(); ++index) {
    const Field* field = to.isTuple() ? &to.fields()[index] : nullptr;
    const Type type = field != nullptr ? field->type : to.child();
    const Operand part = coerce(block, whole.with(extractPart(block, whole.ref, index)), type);
    if (field != nullptr && field->isComptime) checkComptimeField(block, part, *field);
    parts.push_back(part.ref);
  }
  return makeAggregate(block, to, parts);
}

/// An array's elements never change their representation; it can only lose its sentinel.
air::Ref dropSentinel(const Coercion& coercion) {
  const Type to = coercion.to;
  const Location where = coercion.operand.location;
  if (to.sentinel() ||
      !isSameRepresentation(coercion.block, to.child(), coercion.from().child(), false, where))
    return {};
  return retype(coercion.block, coercion.operand.ref, to);
}

/// Converts all lanes at once. One of the types is a vector, and the other a vector or an array.
air::Ref coerceLanes(Block& block, air::Ref operand, Type to) {
  Pool& pool = block.pool;
  const Type from = operand.type();
  const auto length = static_cast<uint32_t>(to.length());
  if (from.isArray()) {
    operand = retype(block, operand, pool.arrayType(length, from.child()));
    operand = emit(block, air::Op::repack, pool.vectorType(length, from.child()), {operand});
  }
  if (to.child() != from.child()) operand = widen(block, operand, pool.vectorType(length, to.child()));
  return to.isArray() ? emit(block, air::Op::repack, to, {operand}) : operand;
}

// ---- Enums and unions

Location locationOfField(Type type, size_t index) { return type.container().location.at(Piece::item, index); }

[[noreturn]] void failFieldNeedsValue(const Coercion& coercion, uint32_t index) {
  const Block& block = coercion.block;
  const Location where = coercion.operand.location;
  const Type to = coercion.to;
  const Field& field = to.fields()[index];
  Error error =
      field.type.typeClass() == TypeClass::no_values
          ? Error(block, where, "cannot initialize union field with uninstantiable type '{}'", field.type)
          : Error(block, where, "coercion from enum '{}' to union '{}' must initialize '{}' field '{}'",
                  coercion.from(), to, field.type, field.name);
  error.note(locationOfField(to, index), "field '{}' declared here", field.name).noteDeclaration(to).raise();
}

air::Ref unionFromKnownTag(const Coercion& coercion, Value tag) {
  Pool& pool = coercion.block.pool;
  const Type to = coercion.to;
  const std::optional<uint32_t> index = to.container().fieldWithTag(tag);
  if (!index) {
    Error(coercion.block, coercion.operand.location, "union '{}' has no tag with value '{}'", to, tag)
        .noteDeclaration(to)
        .raise();
  }
  const Type payload = to.fields()[*index].type;
  if (payload.typeClass() != TypeClass::one_value) failFieldNeedsValue(coercion, *index);
  return pool.unionValue(to, *index, pool.onlyValue(payload));
}

void checkTagIsWholeUnion(const Coercion& coercion, Type tag) {
  const Location where = coercion.operand.location;
  const Type to = coercion.to;
  if (tag.container().isNonExhaustive) {
    Error(coercion.block, where, "runtime coercion to union '{}' from non-exhaustive enum", to)
        .noteDeclaration(tag)
        .raise();
  }

  std::optional<Error> error;
  for (size_t index = 0; index < to.fields().size(); ++index) {
    const Field& field = to.fields()[index];
    const TypeClass typeClass = field.type.typeClass();
    if (typeClass == TypeClass::one_value) continue;
    if (!error) {
      error.emplace(Error(coercion.block, where,
                          "runtime coercion from enum '{}' to union '{}' which has non-void fields", tag,
                          to));
    }
    error->note(locationOfField(to, index), "field '{}' has {}type '{}'", field.name,
                typeClass == TypeClass::no_values ? "uninstantiable " : "", field.type);
  }
  if (error) error->noteDeclaration(to).raise();
}

/// The union is all tag, but may be padded, so the tag is written into one.
air::Ref unionFromRuntimeTag(const Coercion& coercion, air::Ref tag) {
  Block& block = coercion.block;
  Pool& pool = block.pool;
  checkTagIsWholeUnion(coercion, tag.type());
  const air::Ref storage = emit(block, air::Op::alloc, pool.pointerType({.child = coercion.to}));
  const air::Ref field = emit(block, air::Op::part_ptr, pool.pointerType({.child = tag.type()}), {storage},
                              {.number = Type::kTagPart});
  emit(block, air::Op::store, pool.voidType, {field, tag});
  return emit(block, air::Op::load, coercion.to, {storage});
}

}  // namespace

air::Ref coerceToSequence(const Coercion& coercion) {
  const Type to = coercion.to;
  const Type from = coercion.from();
  const Location where = coercion.operand.location;
  if (!from.isArrayOrVector() && !from.isTuple()) return {};
  if (to.length() != from.length()) {
    Error(coercion.block, where, "expected type '{}', found '{}'", to, from)
        .note(where, "destination has length {}", to.length())
        .note(where, "source has length {}", from.length())
        .raise();
  }
  if (to.isArray() && from.isArray()) return dropSentinel(coercion);

  const bool isLaneWise = !coercion.operand.value() && !from.isTuple() && !to.sentinel() &&
                          (to.child() == from.child() || widensExactly(to.child(), from.child()));
  return isLaneWise ? coerceLanes(coercion.block, coercion.operand.ref, to) : coerceEachPart(coercion);
}

air::Ref coerceToTuple(const Coercion& coercion) {
  const Type to = coercion.to;
  const Type from = coercion.from();
  return to.isTuple() && from.isTuple() && to.length() == from.length() ? coerceEachPart(coercion)
                                                                        : air::Ref();
}

air::Ref coerceToEnum(const Coercion& coercion) {
  Block& block = coercion.block;
  const Operand& operand = coercion.operand;
  const Type to = coercion.to;
  const Type from = coercion.from();
  if (from.is(TypeKind::union_)) {
    resolveLayout(block, from, operand.location);
    if (!from.container().isTaggedUnion() || from.container().tagType != to) return {};
    if (operand.value() && operand.value().isUndefined()) return block.pool.undefined(to);
    return tagOf(block, operand, operand.location);
  }
  if (!from.is(TypeKind::enum_literal)) return {};

  const Name name = definedValue(block, operand).name();
  resolveLayout(block, to, operand.location);
  if (const std::optional<uint32_t> index = to.container().fieldNamed(name)) return to.fields()[*index].value;
  if (coercion.isPayload) return {};
  Error(block, operand.location, "no field named '{}' in enum '{}'", name, to).noteDeclaration(to).raise();
}

air::Ref coerceToUnion(const Coercion& coercion) {
  Block& block = coercion.block;
  const Type to = coercion.to;
  if (!coercion.from().is(TypeKind::enum_) && !coercion.from().is(TypeKind::enum_literal)) return {};
  resolveLayout(block, to, coercion.operand.location);
  if (!to.container().isTaggedUnion()) {
    coercion.reasons.refuse("cannot coerce enum to untagged union");
    return {};
  }
  const Operand tag = coerce(block, coercion.operand, to.container().tagType);
  const Value known = definedValue(block, tag);
  return known ? unionFromKnownTag(coercion, known) : unionFromRuntimeTag(coercion, tag.ref);
}

}  // namespace kzig::sema
