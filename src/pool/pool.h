#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "pool/symbol.h"
#include "pool/type.h"
#include "pool/value.h"
#include "support/arena.h"
#include "support/name.h"
#include "target/target.h"

namespace kzig {

/// Makes the types and values of one compilation, each exactly once. It checks no rule of the language:
/// callers pass values that already have the right type and fit it.
class Pool {
 public:
  Pool(const Target& forTarget, NameTable& nameTable);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  const Target& target;
  NameTable& names;
  /// For anything that must live as long as the types do.
  Arena arena;

  Name name(std::string_view text) { return names.intern(text); }

  // ---- Types

  Type typeType, voidType, boolType, noreturnType, undefinedType, nullType, enumLiteralType, unknownType;
  Type comptimeInt, comptimeFloat, anyerror, anyopaque;
  Type usize, isize, u1, u8, u16, u32, u64, i32;
  /// `[]const u8` and `[:0]const u8`.
  Type stringType, terminatedStringType;

  Type intType(uint32_t bits, bool isSigned);
  /// The narrowest unsigned type that holds `largest`.
  Type uintHolding(uint64_t largest);
  Type floatType(FloatFormat format);
  Type cType(CType type);
  Type pointerType(const PointerInfo& info);
  Type arrayType(uint64_t length, Type child, Value sentinel = {});
  Type vectorType(uint32_t length, Type child);
  /// `scalar`, or a vector of it if `shape` is a vector, of the same length.
  Type withScalar(Type shape, Type scalar);
  Type optionalType(Type child);
  Type errorUnionType(Type errorSet, Type payload);
  /// In any order, with repeats or not.
  Type errorSetType(std::span<const Name> members);
  /// A new, incomplete set.
  Type inferredErrorSetType(Function* owner);
  Type functionType(const Signature& signature);
  /// Reads each field's `type` and `value`; a field with a value is comptime. The tuple is laid out on first
  /// use, like an array, so its fields' types need no layout yet.
  Type tupleType(std::span<const Field> fields);
  /// A new struct, union, enum or opaque type, distinct from all others.
  Type containerType(TypeKind kind, Name typeName, syntax::Location location, ContainerLayout layout);

  /// Completes a container whose fields Sema has filled in, and whose fields' types have layouts: works out
  /// offsets, size, alignment and class. A packed type with no `backingInt` gets the unsigned one that fits.
  /// Sizes saturate at `UINT64_MAX`, here and in `Type::layout`, so that Sema can refuse them.
  void layOut(Type type);

  // ---- Values

  Value voidValue, trueValue, falseValue, nullLiteral, undefinedLiteral;

  Value undefined(Type type);
  Value boolean(bool value) const { return value ? trueValue : falseValue; }
  /// `type` is an integer type, `comptime_int`, bool, an enum or a packed type.
  Value integer(Type type, const BigInt& value);
  Value usizeValue(uint64_t value) { return integer(usize, value); }
  /// `value` is already rounded to the type.
  Value floating(Type type, Float value);
  Value enumLiteral(Name literal);
  /// `type` is an error set or error union.
  Value error(Type type, Name errorName);
  /// `type` is an optional.
  Value null(Type type);
  /// `type` is an optional or error union.
  Value wrapped(Type type, Value payload);
  Value pointer(Type type, const Address& address);
  /// `start` has the type of the slice's pointer part.
  Value slice(Type type, Value start, Value length);
  /// A value for each field or element, without the sentinel. For a packed struct, gives their joined bits;
  /// undefined fields count as 0 unless all are undefined.
  Value aggregate(Type type, std::span<const Value> parts);
  /// An array or vector.
  Value repeated(Type type, Value element);
  /// An array or vector of `u8`.
  Value bytes(Type type, std::string_view elements);
  /// A string literal: a `*const [N:0]u8`.
  Value string(std::string_view text);
  /// The same as a slice of `type`, which is `stringType` or `terminatedStringType`.
  Value stringSlice(Type type, std::string_view text);
  /// For a packed union, gives the payload's bits.
  Value unionValue(Type type, uint32_t field, Value payload);
  Value function(Function& function);

  /// A field of a struct or packed type; an element of an array or vector, or its sentinel; the pointer or
  /// length of a slice. A part of an undefined value is undefined, unless its type has only one value or it
  /// is a comptime field or sentinel.
  Value part(Value whole, uint64_t index);

  /// The value of a type of the class `one_value`. An undefined value of such a type is distinct from it.
  Value onlyValue(Type type);

  /// The same value as one of `type`, which has the same representation: a pointer with other attributes,
  /// another error set, an integer type of the same width, an array with no sentinel, a function type that
  /// can stand for it, and aggregates, optionals and error unions of such. Also between pointers and optional
  /// pointers.
  Value retype(Value value, Type type);

  /// The logical bits of a defined integer, float, bool, enum, error or packed value, as an unsigned number.
  BigInt toBits(Value value);
  /// The reverse, but for errors. Reads the low `type.bitSize()` bits.
  Value fromBits(Type type, const BigInt& bits);

  // ---- Symbols and errors

  Function& newFunction();
  Global& newGlobal();

  /// Errors are numbered from 1 across the program, as error sets and values first name them.
  uint32_t errorCode(Name errorName);
  /// The name of code `n` is at `n - 1`.
  std::span<const Name> errorNames() const;

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace kzig
