/// Coercion to pointers. Most routes look at the operand as a pointer of the wanted form, and then leave
/// qualifiers, elements, sentinels and alignment to the test for "same representation".

#include "sema/coerce/coerce.h"
#include "sema/coerce/coercion.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/safety.h"
#include "sema/decls/decls.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/ops/memory.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

Type withoutOptional(Type type) { return type.isOptional() ? type.child() : type; }

/// `source` in the form of `target`, and as ready to be null.
PointerInfo reshaped(PointerInfo source, const PointerInfo& target) {
  source.form = target.form;
  source.allowsZero = target.allowsZero;
  if (target.form == PointerForm::one || target.form == PointerForm::c) source.sentinel = {};
  return source;
}

/// A pointer to an array, as a slice of its elements.
PointerInfo elementsOf(PointerInfo pointer) {
  const Type array = pointer.child;
  pointer.form = PointerForm::slice;
  pointer.child = array.child();
  pointer.sentinel = array.sentinel();
  return pointer;
}

/// The reasons for a mismatch replace those so far.
bool matchesAs(const Coercion& coercion, const PointerInfo& to, const PointerInfo& from) {
  Pool& pool = coercion.block.pool;
  coercion.reasons.clear();
  return coercion.matches(pool.pointerType(to), pool.pointerType(from));
}

/// An address as one of `type`, after checking that it is not null if only its own type allows that.
air::Ref retypeAddress(const Coercion& coercion, air::Ref address, Type type) {
  Block& block = coercion.block;
  const Type from = address.type();
  const bool losesNull =
      from.isPointer() && from.pointer().allowsZero && type.isPointer() && !type.pointer().allowsZero;
  if (!losesNull) return retype(block, address, type);

  const Value null = block.pool.retype(block.pool.nullLiteral, from);
  if (address == air::Ref(null))
    fail(block, coercion.operand.location, "null pointer casted to type '{}'", coercion.to);
  if (!address.value() && block.isSafe()) {
    check(block, compare(block, air::Op::cmp_ne, address, null), Panic::cast_to_null);
  }
  return retype(block, address, type);
}

/// To a slice, many-item pointer or C pointer.
air::Ref fromArrayPointer(const Coercion& coercion) {
  const PointerInfo& to = coercion.to.pointer();
  const Type array = coercion.from().child();
  PointerInfo from = reshaped(elementsOf(coercion.from().pointer()), to);
  if (array.length() == 0) {
    // With no elements, nothing can be misaligned, and only a sentinel could be written.
    from.alignment = to.alignment;
    if (!array.sentinel() || (to.form == PointerForm::slice && !to.sentinel)) from.isConst = false;
  }
  if (!matchesAs(coercion, to, from)) return {};

  Block& block = coercion.block;
  if (to.form != PointerForm::slice) return retypeAddress(coercion, coercion.operand.ref, coercion.to);
  return makeSlice(block, coercion.to, coercion.operand.ref, block.pool.usizeValue(array.length()));
}

/// To a slice, of a constant array that holds a copy of the fields.
air::Ref fromTuplePointer(const Coercion& coercion) {
  Block& block = coercion.block;
  const Operand& operand = coercion.operand;
  const PointerInfo& to = coercion.to.pointer();
  const uint64_t length = coercion.from().child().length();
  if (length != 0 && !to.isConst) {
    if (coercion.from().pointer().isConst) {
      coercion.reasons.refuse("cast discards const qualifier");
      return {};
    }
    Error(block, operand.location, "cannot cast pointer to tuple to '{}'", coercion.to)
        .note(operand.location, "pointers to tuples can only coerce to constant pointers")
        .raise();
  }

  const Type arrayType = block.pool.arrayType(length, to.child, to.sentinel);
  const Operand array = coerce(block, operand.with(load(block, operand)), arrayType);
  const Operand address = addressOf(block, array, operand.location);
  if (length == 0) return makeSlice(block, coercion.to, address.ref, block.pool.usizeValue(0));
  return fromArrayPointer({block, address, coercion.to, coercion.reasons});
}

/// `*T` to `*[1]T`.
air::Ref toArrayOfOne(const Coercion& coercion) {
  PointerInfo to = coercion.to.pointer();
  to.child = to.child.child();
  const Location where = coercion.operand.location;
  if (!isSameRepresentation(coercion.block, to.child, coercion.from().child(), !to.isConst, where)) return {};
  if (!matchesAs(coercion, to, coercion.from().pointer())) return {};
  return retype(coercion.block, coercion.operand.ref, coercion.to);
}

air::Ref fromSinglePointer(const Coercion& coercion) {
  const Type to = coercion.to;
  const Type pointee = coercion.from().child();
  if (to.isSinglePointer())
    return to.child().isArray() && to.child().length() == 1 ? toArrayOfOne(coercion) : air::Ref();
  if (pointee.isArray()) return fromArrayPointer(coercion);
  return pointee.isTuple() && to.isSlice() ? fromTuplePointer(coercion) : air::Ref();
}

/// Whether the slice is known to be as long as the array. It is an error if not, unless this is a payload.
bool hasLengthOfArray(const Coercion& coercion) {
  const Type to = coercion.to;
  const Value slice = coercion.operand.value();
  const Value length = slice ? coercion.block.pool.part(slice, Type::kLengthPart) : Value();
  if (length && !length.isUndefined() && length.toU64() == to.child().length()) return true;
  if (coercion.isPayload) return false;

  const Block& block = coercion.block;
  const Location where = coercion.operand.location;
  if (!length) {
    fail(block, where,
         "coercion from slice to array pointer type '{}' requires length to be known at compile-time", to);
  }
  if (length.isUndefined()) {
    Error(block, where, "slice with undefined length cannot cast into array pointer type '{}'", to)
        .note(where, "length of slice must be defined and match length of array type")
        .raise();
  }
  Error(block, where, "slice of length {} cannot cast into array pointer type '{}'", length, to)
      .note(where, "length of slice must match length of array type")
      .raise();
}

/// Whether a slice's pointer part is what `to` asks for. It must keep a sentinel, which tells where it ends.
bool keepsEnd(const Coercion& coercion) {
  const PointerInfo& to = coercion.to.pointer();
  const PointerInfo& from = coercion.from().pointer();
  if (!from.sentinel) return false;
  if (to.form == PointerForm::c) {
    if (from.sentinel.kind() == ValueKind::integer && !from.sentinel.toInt().isZero()) return false;
  } else if (to.form != PointerForm::many || !to.sentinel) {
    return false;
  }
  return matchesAs(coercion, to, reshaped(from, to));
}

air::Ref fromSlice(const Coercion& coercion) {
  const Type to = coercion.to;
  if (to.isSinglePointer() && to.child().isArray()) {
    if (!matchesAs(coercion, elementsOf(to.pointer()), coercion.from().pointer())) return {};
    if (!hasLengthOfArray(coercion)) return {};
  } else if (!keepsEnd(coercion)) {
    return {};
  }
  return retype(coercion.block, extractPart(coercion.block, coercion.operand.ref, Type::kPointerPart), to);
}

air::Ref fromCPointer(const Coercion& coercion) {
  const PointerInfo& to = coercion.to.pointer();
  if (to.form == PointerForm::slice) return {};
  PointerInfo from = coercion.from().pointer();
  from.form = to.form;
  from.allowsZero = to.allowsZero;
  PointerInfo wanted = to;
  wanted.sentinel = {};
  if (!matchesAs(coercion, wanted, from)) return {};
  return retypeAddress(coercion, coercion.operand.ref, coercion.to);
}

/// To a C pointer.
air::Ref fromInteger(const Coercion& coercion) {
  Block& block = coercion.block;
  Pool& pool = block.pool;
  const Type word = coercion.from().isSigned() ? pool.isize : pool.usize;
  air::Ref number = coercion.operand.ref;
  if (number.type() != word) number = coerceNumber({block, coercion.operand, word, coercion.reasons, true});
  if (!number) return {};

  const Value known = number.value();
  if (!known) return emit(block, air::Op::ptr_from_int, coercion.to, {resizeInt(block, number, pool.usize)});
  return known.isUndefined() ? pool.undefined(coercion.to)
                             : pool.pointer(coercion.to, {.offset = known.toU64()});
}

air::Ref fromFunction(const Coercion& coercion) {
  Block& block = coercion.block;
  const Operand& function = coercion.operand;
  const Value address = addressOfFunction(block, definedValue(block, function), function.location);
  return coerce(block, function.with(address), coercion.to).ref;
}

}  // namespace

air::Ref coerceToPointer(const Coercion& coercion) {
  const Type from = coercion.from();
  if (from.is(TypeKind::function)) return fromFunction(coercion);
  if (from.isSinglePointer()) return fromSinglePointer(coercion);
  if (from.isSlice()) return fromSlice(coercion);
  if (from.isCPointer()) return fromCPointer(coercion);
  if (from.isArray() && coercion.to.isSlice() && !coercion.isPayload) {
    fail(coercion.block, coercion.operand.location,
         "array literal requires address-of operator (&) to coerce to slice type '{}'", coercion.to);
  }
  if (!coercion.to.isCPointer()) return {};
  if (from.is(TypeKind::null)) return retype(coercion.block, coercion.operand.ref, coercion.to);
  return from.isAnyInt() ? fromInteger(coercion) : air::Ref();
}

bool erasesPointee(const Coercion& coercion) {
  const Type to = coercion.to;
  const Type target = withoutOptional(to);
  if (!target.isSinglePointer() || target.child() != coercion.block.pool.anyopaque || !to.isAddress())
    return false;
  return coercion.from().isPointer() || (to.isOptional() && coercion.from().isAddress());
}

air::Ref coerceToErasedPointer(const Coercion& coercion) {
  Reasons& reasons = coercion.reasons;
  const Type source = withoutOptional(coercion.from());
  reasons.clear();
  if (source.isSlice()) {
    reasons.refuse("consider using '.ptr'");
    reasons.refuse("cannot implicitly cast slice '{}' to anyopaque pointer '{}'", coercion.from(),
                   coercion.to);
    return {};
  }
  if (source.child().isPointer() || source.child().isAddress()) {
    reasons.refuse("cannot implicitly cast double pointer '{}' to anyopaque pointer '{}'", coercion.from(),
                   coercion.to);
    return {};
  }

  const PointerInfo& to = withoutOptional(coercion.to).pointer();
  PointerInfo from = reshaped(source.pointer(), to);
  if (to.alignment > 1) from.alignment = resolveAlignment(coercion.block, from, coercion.operand.location);
  from.child = to.child;
  if (!matchesAs(coercion, to, from)) return {};
  return retypeAddress(coercion, coercion.operand.ref, coercion.to);
}

}  // namespace kzig::sema
