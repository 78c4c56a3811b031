// Literals that initialise a place part by part, so that later parts see the earlier ones.

#include <numeric>

#include "sema/comptime/comptime_memory.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/ops/literal_rules.h"
#include "sema/ops/memory.h"
#include "sema/types/fields.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

/// Makes a part of the optional, error union or union there the active one, and points to it.
Operand activate(Block& block, const Operand& pointer, uint32_t index) {
  const Type type = pointer.type().child();
  resolveLayout(block, type, pointer.location);
  if (const Value known = definedValue(block, pointer); known && isComptimeMutable(known)) {
    activateKnown(block, known, index, pointer.location);
  } else if (!type.is(TypeKind::union_)) {
    requireRuntime(block, pointer.location);
    emit(block, air::Op::mark_payload, block.pool.voidType, {pointer.ref});
  } else if (type.container().storesTag()) {
    store(block, pointer.with(partPointer(block, pointer, Type::kTagPart)),
          pointer.with(type.fields()[index].value));
  }
  return pointer.with(partPointer(block, pointer, index));
}

Operand writablePointer(const Block& block, zir::Ref target) {
  const Result place = resultOf(block, target);
  if (!place.isPlace() || place.ref().type().pointer().isConst) {
    fail(block, block.here(), "cannot assign to constant");
  }
  return {place.ref(), block.here()};
}

/// Goes through the optionals and error unions around what the literal is.
Operand innermostPayload(Block& block, Operand pointer) {
  while (pointer.type().child().isOptional() || pointer.type().child().isErrorUnion()) {
    pointer = activate(block, pointer, Type::kPayloadPart);
  }
  return pointer;
}

void fill(Block& block, air::Ref pointer, const zir::Body& body) {
  setOwnSlot(block, Result::place(pointer));
  if (walk(block, body).isExit()) leave();
}

void storePart(Block& block, const Operand& pointer, uint64_t index, Value value) {
  store(block, pointer.with(partPointer(block, pointer, index)), pointer.with(value));
}

void storeDefaults(Block& block, const Operand& pointer, std::span<const uint32_t> given) {
  const Type type = pointer.type().child();
  const std::vector<Value> defaults = omittedFields(block, type, given);
  for (size_t i = 0; i < defaults.size(); ++i) {
    if (defaults[i] && !type.fields()[i].isComptime) storePart(block, pointer, i, defaults[i]);
  }
}

}  // namespace

void initStructInPlace(Block& block, const zir::StructInit& inst) {
  const Operand outer = writablePointer(block, inst.target);
  const Type type = unwrapped(outer.type().child());
  if (inst.fields.empty()) {
    store(block, outer, outer.with(emptyLiteral(block, type)));
    return;
  }
  if (type.is(TypeKind::union_) && inst.fields.size() > 1) {
    Error error(block, block.here(),
                "cannot initialize multiple union fields at once; unions can only have one active field");
    for (size_t i = 1; i < inst.fields.size(); ++i) {
      error.note(block.here(Piece::item_name, i), "additional initializer here");
    }
    error.noteDeclaration(type).raise();
  }

  const std::vector<uint32_t> indices = checkStructLiteral(block, type, inst.fields);
  const Operand pointer = innermostPayload(block, outer);
  const bool needsActivating = type.is(TypeKind::union_) && !type.isPacked();
  for (size_t i = 0; i < indices.size(); ++i) {
    const air::Ref field =
        needsActivating ? activate(block, pointer, indices[i]).ref : partPointer(block, pointer, indices[i]);
    fill(block, field, inst.fields[i].value);
  }
  if (type.is(TypeKind::struct_)) storeDefaults(block, pointer, indices);
}

void initArrayInPlace(Block& block, const zir::ArrayInit& inst) {
  const Operand outer = writablePointer(block, inst.target);
  const Type type = unwrapped(outer.type().child());
  const size_t count = inst.elements.size();
  checkArrayLiteral(block, type, count);

  const Operand pointer = innermostPayload(block, outer);
  for (size_t i = 0; i < count; ++i) fill(block, partPointer(block, pointer, i), inst.elements[i]);
  if (type.isTuple()) {
    std::vector<uint32_t> given(count);
    std::iota(given.begin(), given.end(), 0);
    storeDefaults(block, pointer, given);
  } else if (type.sentinel()) {
    storePart(block, pointer, count, type.sentinel());
  }
}

}  // namespace kzig::sema
