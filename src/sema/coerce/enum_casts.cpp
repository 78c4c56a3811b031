/// Between enums or packed types and their backing integers, and from enums to their names.

#include <utility>
#include <vector>

#include "sema/coerce/conversions.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/ops/operators.h"
#include "sema/types/types.h"

namespace kzig::sema {
namespace {

bool isStructOrUnion(Type type) { return type.is(TypeKind::struct_) || type.is(TypeKind::union_); }

/// Lays a union out to tell.
bool isTaggedUnion(Block& block, Type type, Location where) {
  if (!type.is(TypeKind::union_)) return false;
  resolveLayout(block, type, where);
  return type.container().isTaggedUnion();
}

[[noreturn]] void failExpected(const Block& block, Location where, std::string_view expected, Type found) {
  Error(block, where, "expected {} '{}'", expected, found).noteDeclaration(found).raise();
}

[[noreturn]] void failNoTag(const Block& block, Type type, const BigInt& number) {
  Error(block, block.here(), "enum '{}' has no tag with value '{}'", type, number)
      .noteDeclaration(type)
      .raise();
}

/// From a known integer of any type.
Value knownEnum(const Block& block, const Operand& operand, Type type) {
  const bool isOpen = type.container().isNonExhaustive;
  if (isOpen && operand.value().isUndefined()) return block.pool.undefined(type);
  const BigInt number = definedValue(block, operand).toInt();
  const Type backing = type.backingInt();
  if (!backing.isInt() || !number.fits(backing.bits(), backing.isSigned())) {
    if (!isOpen) failNoTag(block, type, number);
    Error(block, block.here(), "int value '{}' out of range of non-exhaustive enum '{}'", number, type)
        .noteDeclaration(type)
        .raise();
  }
  const Value value = block.pool.integer(type, number);
  if (!isOpen && !type.container().fieldWithTag(value)) failNoTag(block, type, number);
  return value;
}

/// An error unless a struct or union is packed, with a backing integer that the source states.
void checkWrittenBacking(Block& block, Type type, Location where) {
  if (!type.isPacked()) {
    Error error(block, where, "non-packed {} '{}' does not have a backing integer", kindName(type), type);
    if (block.op() == zir::Op::backing_int && type.is(TypeKind::union_)) {
      error.note(where, "untagged union '{}' does not have an enum tag with a backing integer", type);
    }
    error.noteDeclaration(type).raise();
  }
  resolveLayout(block, type, where);
  if (type.container().hasWrittenBacking) return;
  const Location declared = type.container().location;
  Error(block, where, "{} is ambiguous for type '{}'", zir::spellingOf(block.op()), type)
      .note(declared, "backing integer type of {} is inferred", kindName(type))
      .note(declared, "consider explicitly specifying the backing integer type")
      .raise();
}

/// The enum that a tagged union stores, and any other operand as it is.
Operand withoutPayload(Block& block, const Operand& operand) {
  if (!isTaggedUnion(block, operand.type(), operand.location)) return operand;
  if (isKnownUndefined(operand.ref))
    return operand.with(block.pool.undefined(operand.type().container().tagType));
  return operand.with(tagOf(block, operand, operand.location));
}

/// An error unless the current builtin takes this type, which is not an enum or a tagged union.
void checkHasBackingInt(Block& block, Type type, Location where) {
  if (block.op() == zir::Op::backing_int) {
    if (!isStructOrUnion(type))
      failExpected(block, where, "enum, tagged union, packed union or packed struct, found", type);
    return checkWrittenBacking(block, type, where);
  }
  if (!type.is(TypeKind::union_)) failExpected(block, where, "enum or tagged union, found", type);
  Error(block, where, "untagged union '{}' cannot be converted to integer", type)
      .noteDeclaration(type)
      .raise();
}

Result enumFromAnyInt(Block& block, const Operand& operand, Type type) {
  if (!type.is(TypeKind::enum_)) failExpected(block, block.here(), "enum, found", type);
  if (!operand.type().isAnyInt())
    fail(block, operand.location, "expected integer type, found '{}'", operand.type());
  resolveLayout(block, type, block.here());
  if (operand.value()) return knownEnum(block, operand, type);

  requireRuntime(block, operand.location);
  if (type.typeClass() == TypeClass::no_values) return emitIllegal(block, Panic::invalid_enum_value);
  const air::Ref backing = narrowInt(block, operand.ref, type.backingInt(), Panic::invalid_enum_value);
  return enumFromBacking(block, operand.with(backing), type);
}

}  // namespace

void checkNamed(Block& block, air::Ref value, Type type, Panic panic) {
  const uint32_t bits = type.backingInt().bits();
  if (bits < 32 && type.fields().size() == uint64_t{1} << bits) return;
  std::vector<BigInt> values;
  for (const Field& field : type.fields()) values.push_back(field.value.toInt());
  check(block, isOneOf(block, bitCast(block, value, type.backingInt()), std::move(values)), panic);
}

air::Ref enumFromBacking(Block& block, const Operand& operand, Type type) {
  if (operand.value()) return knownEnum(block, operand, type);
  requireRuntime(block, operand.location);
  if (block.isSafe() && !type.container().isNonExhaustive)
    checkNamed(block, operand.ref, type, Panic::invalid_enum_value);
  return bitCast(block, operand.ref, type);
}

Result analyzeBackingInt(Block& block, const zir::Builtin& inst) {
  const Operand operand = withoutPayload(block, evaluate(block, inst.arguments[0]));
  const Type type = operand.type();
  if (!type.is(TypeKind::enum_)) checkHasBackingInt(block, type, operand.location);
  resolveLayout(block, type, operand.location);
  if (!operand.value()) requireRuntime(block, operand.location);
  return bitCast(block, operand.ref, type.backingInt());
}

Result analyzeFromBackingInt(Block& block, const zir::Builtin& inst) {
  const Type type = castResultType(block, inst.resultType);
  if (block.op() == zir::Op::enum_from_int)
    return enumFromAnyInt(block, evaluate(block, inst.arguments[0]), type);

  if (isStructOrUnion(type)) {
    checkWrittenBacking(block, type, block.here());
  } else if (!type.is(TypeKind::enum_)) {
    failExpected(block, block.here(), "enum, packed union or packed struct, found", type);
  }
  resolveLayout(block, type, block.here());
  const Operand operand = evaluateAs(block, inst.arguments[0], type.backingInt());
  if (type.is(TypeKind::enum_)) return enumFromBacking(block, operand, type);
  if (!operand.value()) requireRuntime(block, operand.location);
  return bitCast(block, operand.ref, type);
}

Result analyzeTagName(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Operand operand = withoutPayload(block, evaluate(block, inst.arguments[0]));
  const Type type = operand.type();
  if (type.is(TypeKind::enum_literal)) return pool.string(definedValue(block, operand).name().text());
  if (type.is(TypeKind::union_))
    Error(block, block.here(), "union '{}' is untagged", type).noteDeclaration(type).raise();
  if (!type.is(TypeKind::enum_)) failExpected(block, operand.location, "enum or union; found", type);
  resolveLayout(block, type, operand.location);

  if (const Value known = definedValue(block, operand)) {
    const std::optional<uint32_t> index = type.container().fieldWithTag(known);
    if (index) return pool.string(type.fields()[*index].name.text());
    Error(block, block.here(), "no field with value '{}' in enum '{}'", known, type)
        .note(type.container().location, "declared here")
        .raise();
  }
  requireRuntime(block, operand.location);
  if (block.isSafe()) checkNamed(block, operand.ref, type, Panic::invalid_enum_value);
  return emit(block, air::Op::tag_name, pool.terminatedStringType, {operand.ref});
}

}  // namespace kzig::sema
