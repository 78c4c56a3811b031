/// The builtins that cast pointers, and those that convert them to and from integers.

#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/coerce/pointer_cast_rules.h"
#include "sema/comptime/comptime_bytes.h"
#include "sema/comptime/comptime_object.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/safety.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/types/types.h"

namespace kzig::sema {
namespace {

/// Unlike other casts, one to an optional pointer keeps the optional, since null is a valid outcome.
Type pointerResultType(const Block& block, zir::Ref resultType) {
  Type type = typeOperand(block, resultType);
  while (type.isErrorUnion() ||
         (type.isOptional() && (!type.child().isPointer() || type.optionalHasFlag()))) {
    type = type.child();
  }
  return type.isUnknown() ? castResultType(block, resultType) : type;
}

/// `pointer`, or an optional of it if `model` is an optional.
Type optionalLike(Pool& pool, Type model, Type pointer) {
  return model.isOptional() ? pool.optionalType(pointer) : pointer;
}

/// The type of the address in a pointer or slice, optional or not.
Type addressType(Pool& pool, Type type) {
  const Type pointer = pointerIn(type);
  return pointer.isSlice() ? optionalLike(pool, type, pointer.part(Type::kPointerPart).type) : type;
}

uint64_t nullAddressOf(const Block& block, Type type) {
  return block.pool.target.nullAddress(pointerIn(type).pointer().space);
}

/// `number` as a `usize`, or in each lane if `shape` is a vector.
air::Ref usizeLike(Block& block, air::Ref shape, uint64_t number) {
  const Value scalar = block.pool.usizeValue(number);
  return shape.type().isVector() ? block.pool.repeated(shape.type(), scalar) : scalar;
}

air::Ref isNotNull(Block& block, air::Ref number, Type pointer) {
  return compare(block, air::Op::cmp_ne, number, usizeLike(block, number, nullAddressOf(block, pointer)));
}

/// Null counts as aligned, which is not a given where its bits are all ones.
air::Ref isAligned(Block& block, air::Ref number, Type pointer, uint32_t alignment) {
  const air::Ref lowBits = combine(block, air::Op::bit_and, number, usizeLike(block, number, alignment - 1));
  const air::Ref aligned = compare(block, air::Op::cmp_eq, lowBits, usizeLike(block, number, 0));
  if (!allowsNull(pointer) || nullAddressOf(block, pointer) == 0) return aligned;
  return combine(block, air::Op::bit_or, aligned, logicalNot(block, isNotNull(block, number, pointer)));
}

/// Applies `fold` to a scalar or to each lane. No value if it gives none for some lane.
template <typename Fold>
Value foldEachLane(Pool& pool, Value operand, Type result, const Fold& fold) {
  if (!result.isVector()) return fold(operand);
  std::vector<Value> lanes(result.length());
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    lanes[lane] = fold(pool.part(operand, lane));
    if (!lanes[lane]) return {};
  }
  return pool.aggregate(result, lanes);
}

// ---- The length of a slice that a cast makes

/// Every `from` units of the operand become `to` elements of the result. A single pointer is one unit.
struct LengthRatio {
  uint64_t from = 1;
  uint64_t to = 1;
};

LengthRatio lengthRatio(Block& block, const CastRequest& cast) {
  const Type from = pointerIn(cast.operand.type());
  const Type to = pointerIn(cast.result);
  const Type unit = from.child();
  const Type element = to.child();
  const Location where = block.here();
  if (from.isManyPointer()) fail(block, where, "cannot infer length of slice from many pointer");
  if (from.isCPointer()) fail(block, where, "cannot infer length of slice from C pointer");
  if (unit == element) return {};
  if (!cast.builtins.ptrCast) return {.to = from.isSlice() || !unit.isArray() ? 1 : unit.length()};
  if (unit.is(TypeKind::opaque)) {
    fail(block, where,
         "cannot infer length of slice of '{}' from pointer to opaque type '{}' with unknown size", element,
         unit);
  }

  resolveLayout(block, unit, where);
  resolveLayout(block, element, where);
  if (unit.isComptimeOnly() != element.isComptimeOnly()) {
    fail(block, where, "cannot infer length of comptime-only '{}' from incompatible '{}'", cast.result,
         cast.operand.type());
  }
  if (element.size() == 0) {
    if (unit.isArray() && unit.child() == element) return {.to = unit.length()};
    fail(block, where, "cannot infer length of slice of zero-bit '{}' from '{}'", element,
         cast.operand.type());
  }
  // The sentinel of an array that is pointed to stays out of the slice.
  const uint64_t unitSize =
      !from.isSlice() && unit.isArray() ? unit.length() * unit.child().size() : unit.size();
  const uint64_t common = std::gcd(unitSize, element.size());
  const LengthRatio ratio = {element.size() / common, unitSize / common};
  if (!from.isSlice() && ratio.from != 1) {
    fail(block, where, "type '{}' does not divide exactly into destination elements", unit);
  }
  return ratio;
}

/// `isExempt` says that the slice is null, so that its length means nothing.
air::Ref scaleLength(Block& block, air::Ref length, LengthRatio ratio, air::Ref isExempt) {
  Pool& pool = block.pool;
  if (const Value known = length.value()) {
    if (known.isUndefined()) return known;
    if (known.toU64() % ratio.from != 0) {
      fail(block, block.here(), "slice length '{}' does not divide exactly into destination elements", known);
    }
    return pool.usizeValue(known.toU64() / ratio.from * ratio.to);
  }
  air::Ref scaled = length;
  if (ratio.from != 1) {
    const Value divisor = pool.usizeValue(ratio.from);
    if (block.isSafe()) {
      const air::Ref remainder = emit(block, air::Op::rem, pool.usize, {length, divisor});
      const air::Ref divides = compare(block, air::Op::cmp_eq, remainder, pool.usizeValue(0));
      check(block, isExempt ? combine(block, air::Op::bit_or, divides, isExempt) : divides,
            Panic::slice_cast_len_remainder, {length});
    }
    scaled = emit(block, air::Op::div, pool.usize, {length, divisor});
  }
  return ratio.to == 1 ? scaled : combine(block, air::Op::mul_wrap, scaled, pool.usizeValue(ratio.to));
}

// ---- Casts

/// What `@alignCast` asserts; 1 if that is nothing new.
uint32_t assertedAlignment(Block& block, const CastRequest& cast) {
  if (!cast.builtins.alignCast) return 1;
  const uint32_t wanted = alignmentOfPointer(block, cast.result, block.here());
  return wanted > 1 && wanted > alignmentOfPointer(block, cast.operand.type(), block.here()) ? wanted : 1;
}

/// `length` is that of a slice, which may be misaligned if it is empty.
void checkAddress(Block& block, const CastRequest& cast, air::Ref address, air::Ref length) {
  if (const Value known = address.value()) {
    const std::optional<uint64_t> number =
        known.isUndefined() ? std::nullopt : numericAddress(block.pool, known);
    if (!number || length.value() == block.pool.usizeValue(0)) return;
    const uint32_t alignment = assertedAlignment(block, cast);
    if (*number % alignment == 0) return;
    fail(block, cast.operand.location, "pointer address 0x{:X} is not aligned to {} bytes", *number,
         alignment);
  }
  if (!block.isSafe()) return;

  const bool assertsNotNull = allowsNull(cast.operand.type()) && !allowsNull(cast.result);
  const uint32_t alignment = assertedAlignment(block, cast);
  if (!assertsNotNull && alignment == 1) return;
  const air::Ref number = emit(block, air::Op::int_from_ptr, block.pool.usize, {address});
  if (assertsNotNull) check(block, isNotNull(block, number, address.type()), Panic::cast_to_null);
  if (alignment == 1) return;
  air::Ref ok = isAligned(block, number, address.type(), alignment);
  if (length) {
    ok = combine(block, air::Op::bit_or, ok,
                 compare(block, air::Op::cmp_eq, length, block.pool.usizeValue(0)));
  }
  check(block, ok, Panic::incorrect_alignment);
}

air::Ref castAddress(Block& block, air::Ref address, Type type) {
  const bool changesSpace = pointerIn(address.type()).pointer().space != pointerIn(type).pointer().space;
  if (!changesSpace || address.value()) return retype(block, address, type);
  return emit(block, air::Op::address_space_cast, type, {address});
}

/// The result if the operand is known to be undefined or null; otherwise no value.
Value castSpecialValue(const Block& block, const CastRequest& cast) {
  const Value known = cast.operand.value();
  if (!known) return {};
  if (known.isUndefined()) {
    if (!allowsNull(cast.result)) failUndefined(block, cast.operand.location);
    return block.pool.undefined(cast.result);
  }
  const Type type = known.type();
  const bool isNull = known.isNull() || (type.isAddress() && allowsNull(type) &&
                                         numericAddress(block.pool, known) == nullAddressOf(block, type));
  if (!isNull) return {};
  if (!allowsNull(cast.result))
    fail(block, cast.operand.location, "null pointer casted to type '{}'", cast.result);
  if (cast.result.isOptional()) return block.pool.null(cast.result);
  return cast.result.isSlice() ? Value()
                               : pointerAt(block.pool, cast.result, nullAddressOf(block, cast.result));
}

air::Ref castPointer(Block& block, const CastRequest& cast) {
  Pool& pool = block.pool;
  const Type from = cast.operand.type();
  const Type to = pointerIn(cast.result);
  const LengthRatio ratio = to.isSlice() ? lengthRatio(block, cast) : LengthRatio();
  checkPointerCast(block, cast);
  if (const Value special = castSpecialValue(block, cast)) return special;

  air::Ref address = cast.operand.ref;
  air::Ref length;
  if (pointerIn(from).isSlice()) {
    const air::Ref slice = from.isOptional() ? extractPart(block, address, Type::kPayloadPart) : address;
    address = retype(block, extractPart(block, slice, Type::kPointerPart), addressType(pool, from));
    length = extractPart(block, slice, Type::kLengthPart);
  }
  checkAddress(block, cast, address, length);
  address = castAddress(block, address, addressType(pool, cast.result));
  if (!to.isSlice()) return address;

  const bool mayBeNull = cast.result.isOptional() && ratio.from != 1 && !address.value();
  length = scaleLength(block, length ? length : pool.usizeValue(1), ratio,
                       mayBeNull ? isNull(block, address, block.here()) : air::Ref());
  const air::Ref slice =
      makeSlice(block, to, retype(block, address, to.part(Type::kPointerPart).type), length);
  return cast.result.isOptional() ? wrapPayload(block, cast.result, slice) : slice;
}

/// `@constCast` and `@volatileCast` alone need no result type.
air::Ref dropQualifiers(Block& block, const Operand& operand, const zir::PointerCast& inst) {
  PointerInfo info = pointerIn(operand.type()).pointer();
  info.isConst &= !inst.constCast;
  info.isVolatile &= !inst.volatileCast;
  return retype(block, operand.ref, optionalLike(block.pool, operand.type(), block.pool.pointerType(info)));
}

// ---- @fieldParentPtr

uint32_t parentFieldIndex(Block& block, Type parentPointer, const zir::Body& nameBody) {
  const Location where = block.here();
  if (!parentPointer.isSinglePointer() && !parentPointer.isCPointer()) {
    fail(block, where, "expected single pointer type, found '{}'", parentPointer);
  }
  const Type parent = parentPointer.child();
  if (!parent.is(TypeKind::struct_) && !parent.is(TypeKind::union_)) {
    fail(block, where, "expected pointer to struct or union type, found '{}'", parentPointer);
  }
  resolveLayout(block, parent, where);

  const Name name = block.pool.name(evaluateString(block, nameBody, "field name must be comptime-known"));
  const Location nameLocation = block.at(nameBody.node);
  const std::optional<uint32_t> index = parent.container().fieldNamed(name);
  if (!index) {
    const std::string_view kind = parent.is(TypeKind::union_) ? "union" : "struct";
    Error(block, nameLocation, "no field named '{}' in {} '{}'", name, kind, parent)
        .noteDeclaration(parent)
        .raise();
  }
  if (parent.fields()[*index].isComptime)
    fail(block, nameLocation, "cannot get @fieldParentPtr of a comptime field");
  return *index;
}

/// The pointer to a field of the parent that the operand must amount to. It keeps the operand's alignment.
Type expectedFieldPointer(Block& block, Type parentPointer, const Field& field, Type operand) {
  PointerInfo info = parentPointer.pointer();
  const Type parent = std::exchange(info.child, field.type);
  info.alignment = alignmentOfPointer(block, operand, block.here());
  if (parent.isPacked()) {
    const uint32_t operandHost = pointerIn(operand).pointer().hostSize;
    const bool isWhole = field.type.bitSize() == parent.bitSize() || parent.is(TypeKind::union_);
    if (info.hostSize == 0)
      info.hostSize = operandHost != 0 || isWhole ? operandHost : (parent.bitSize() + 7) / 8;
    info.bitOffset += field.offset;
  }
  return block.pool.pointerType(info);
}

Value knownParent(Block& block, const Operand& field, uint64_t offset, Type result) {
  const Address address = field.value().address().plus(-offset);
  const Type parent = result.child();
  const Type object = objectTypeAt(block, address);
  if (object && parent.container().layout == ContainerLayout::automatic) {
    resolveLayout(block, object, field.location);
    const bool fits = parent.size() <= object.size() && address.offset <= object.size() - parent.size();
    if (!fits && object.size() != 0) fail(block, field.location, "pointer value not based on parent struct");
  }
  return block.pool.pointer(result, address);
}

air::Ref castToParent(Block& block, const zir::PointerCast& inst) {
  const Location where = block.here();
  const Type result = castResultType(block, inst.resultType);
  expectPointer(block, result, where);
  const uint32_t index = parentFieldIndex(block, result, inst.parentField);
  const Type parent = result.child();
  const Field& field = parent.fields()[index];

  Operand operand = operandOf(block, inst.operand, Piece::item, 1);
  expectPointer(block, operand.type(), operand.location);
  const Type fieldPointer = expectedFieldPointer(block, result, field, operand.type());
  operand.ref = castPointer(block, {operand, fieldPointer, inst, "@fieldParentPtr"});

  const uint64_t offset = parent.isPacked() ? 0 : field.offset;
  PointerInfo found = result.pointer();
  found.alignment = uint32_t{1} << std::countr_zero(fieldPointer.pointeeAlignment() | offset);
  if (!inst.alignCast && result.pointeeAlignment() > found.alignment) {
    Error(block, where, "@fieldParentPtr increases pointer alignment")
        .note(where, "parent pointer type '{}' has alignment '{}'", result, result.pointeeAlignment())
        .note(operand.location, "field '{}' limits alignment to '{}'", field.name, found.alignment)
        .note(where, "use @alignCast to assert pointer alignment")
        .raise();
  }

  const Type foundType = block.pool.pointerType(found);
  if (definedValue(block, operand)) {
    operand.ref = knownParent(block, operand, offset, foundType);
  } else if (parent.isPacked()) {
    operand.ref = retype(block, operand.ref, foundType);
  } else {
    operand.ref = emit(block, air::Op::parent_ptr, foundType, {operand.ref}, {.number = index});
  }
  return castPointer(block, {operand, result, inst, "@fieldParentPtr"});
}

// ---- Integers

Value knownPointerFromInt(Block& block, Value number, Type type, Location where) {
  if (number.isUndefined()) failUndefined(block, where);
  const uint64_t address = number.toU64();
  if (address == nullAddressOf(block, type)) {
    if (!allowsNull(type)) fail(block, where, "pointer type '{}' does not allow address zero", type);
  } else if (address % alignmentOfPointer(block, type, where) != 0) {
    fail(block, where, "pointer type '{}' requires aligned address", type);
  }
  return pointerAt(block.pool, type, address);
}

}  // namespace

Result analyzePointerCast(Block& block, const zir::PointerCast& inst) {
  if (inst.parentField) return castToParent(block, inst);
  const Operand operand = operandOf(block, inst.operand, Piece::item, 0);
  if (!inst.ptrCast && !inst.alignCast && !inst.addrSpaceCast) {
    expectPointer(block, operand.type(), operand.location);
    return dropQualifiers(block, operand, inst);
  }
  const Type result = pointerResultType(block, inst.resultType);
  expectPointer(block, result, block.here());
  expectPointer(block, operand.type(), operand.location);
  const std::string_view name = inst.ptrCast ? "@ptrCast" : inst.alignCast ? "@alignCast" : "@addrSpaceCast";
  return castPointer(block, {operand, result, inst, name});
}

Result analyzeIntFromPtr(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Operand operand = evaluate(block, inst.arguments[0]);
  if (!operand.type().scalar().isAddress())
    fail(block, operand.location, "expected pointer, found '{}'", operand.type());
  const Type result = pool.withScalar(operand.type(), pool.usize);

  const auto fold = [&](Value pointer) {
    if (pointer.hasUndefined()) return pool.undefined(pool.usize);
    const std::optional<uint64_t> number = numericAddress(pool, pointer);
    return number ? pool.usizeValue(*number) : Value();
  };
  if (const Value known = operand.value() ? foldEachLane(pool, operand.value(), result, fold) : Value())
    return known;
  requireRuntime(block, operand.location);
  checkRuntimeValue(block, operand);
  return emit(block, air::Op::int_from_ptr, result, {operand.ref});
}

Result analyzePtrFromInt(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Type result = pointerResultType(block, inst.resultType);
  const Type pointer = result.scalar();
  const Operand operand = evaluateAs(block, inst.arguments[0], pool.withScalar(result, pool.usize));
  expectPointer(block, pointer, block.here());
  if (pointerIn(pointer).isSlice()) {
    Error(block, block.here(), "integer cannot be converted to slice type '{}'", pointer)
        .note(block.here(), "slice length cannot be inferred from address")
        .raise();
  }

  if (const Value known = operand.value()) {
    return foldEachLane(pool, known, result, [&](Value number) {
      return knownPointerFromInt(block, number, pointer, operand.location);
    });
  }
  requireRuntime(block, operand.location);
  if (block.isSafe()) {
    if (!allowsNull(pointer)) check(block, isNotNull(block, operand.ref, pointer), Panic::cast_to_null);
    const uint32_t alignment = alignmentOfPointer(block, pointer, block.here());
    if (alignment > 1)
      check(block, isAligned(block, operand.ref, pointer, alignment), Panic::incorrect_alignment);
  }
  return emit(block, air::Op::ptr_from_int, result, {operand.ref});
}

}  // namespace kzig::sema
