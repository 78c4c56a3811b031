#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "pool/value.h"
#include "support/float.h"
#include "support/name.h"
#include "syntax/location.h"
#include "target/address_space.h"

namespace kzig {

struct Container;
struct ErrorSet;
struct Field;
struct Part;
struct PointerInfo;
struct Signature;

enum class TypeKind : uint8_t {
  type,
  void_,
  bool_,
  noreturn,
  int_,
  float_,
  /// Slices too.
  pointer,
  array,
  /// Tuples too.
  struct_,
  comptime_float,
  comptime_int,
  undefined,
  null,
  optional,
  error_union,
  error_set,
  enum_,
  union_,
  function,
  /// `anyopaque` too.
  opaque,
  vector,
  enum_literal,
  /// Stands for a type that is not known yet, such as that of an `anytype` parameter. No value has it.
  unknown,
};

enum class TypeClass : uint8_t {
  /// `noreturn`, an opaque type, an empty enum or union, and whatever must hold one of those.
  no_values,
  /// Known without being stored, as `void`, `u0` and an empty struct are.
  one_value,
  runtime,
  comptime_only,
  /// Comptime-only, but with parts that a run-time pointer can read.
  mixed,
};

struct Layout {
  /// In bytes. A comptime-only part takes room too, which no back end fills; `@sizeOf` refuses such types.
  uint64_t size = 0;
  uint32_t alignment = 1;
  TypeClass typeClass = TypeClass::runtime;
};

/// A type, which is also a value of type `type`. A default-constructed handle is "no type".
class Type : public Value {
 public:
  Type() = default;
  explicit Type(const TypeNode* node);

  TypeKind kind() const;
  bool is(TypeKind wanted) const { return kind() == wanted; }

  // ---- Kinds

  /// Of a fixed width: not `comptime_int` or `comptime_float`.
  bool isInt() const { return is(TypeKind::int_); }
  bool isFloat() const { return is(TypeKind::float_); }
  bool isAnyInt() const { return isInt() || is(TypeKind::comptime_int); }
  bool isAnyFloat() const { return isFloat() || is(TypeKind::comptime_float); }
  bool isNumber() const { return isAnyInt() || isAnyFloat(); }
  bool isBool() const { return is(TypeKind::bool_); }
  bool isVoid() const { return is(TypeKind::void_); }
  bool isUnknown() const { return is(TypeKind::unknown); }
  bool isVector() const { return is(TypeKind::vector); }
  bool isArray() const { return is(TypeKind::array); }
  bool isArrayOrVector() const { return isArray() || isVector(); }
  bool isOptional() const { return is(TypeKind::optional); }
  bool isErrorUnion() const { return is(TypeKind::error_union); }
  bool isErrorSet() const { return is(TypeKind::error_set); }
  /// Of any form, slices included.
  bool isPointer() const { return is(TypeKind::pointer); }
  bool isSinglePointer() const;
  bool isManyPointer() const;
  bool isSlice() const;
  bool isCPointer() const;
  /// A pointer that is not a slice, or an optional one that is stored as a pointer.
  bool isAddress() const;
  /// A struct, tuple, union, enum or opaque type, which has a `container()`.
  bool isContainer() const;
  bool isTuple() const;
  /// A packed struct or packed union.
  bool isPacked() const;

  // ---- Structure. Each is for the kinds that it names.

  /// Of an int or float; 1 for bool.
  uint32_t bits() const;
  /// False for all but signed ints.
  bool isSigned() const;
  /// Of a float; `f128` for `comptime_float`.
  FloatFormat floatFormat() const;
  /// The pointee, the element, or the payload of an optional or error union.
  Type child() const;
  /// The element of a vector; any other type itself.
  Type scalar() const { return isVector() ? child() : *this; }
  /// Of an array (without the sentinel) or vector; the field count of a tuple.
  uint64_t length() const;
  /// Of an array or pointer; no value if there is none.
  Value sentinel() const;
  const PointerInfo& pointer() const;
  /// Of an error union.
  Type errorSetType() const;
  /// Of an error set.
  ErrorSet& errorSet() const;
  const Signature& signature() const;
  Container& container() const;

  // ---- Layout. These only read: Sema must have laid out every container that the type holds by value.

  /// Whether that has happened.
  bool hasLayout() const;
  const Layout& layout() const;
  uint64_t size() const { return layout().size; }
  uint32_t alignment() const { return layout().alignment; }
  TypeClass typeClass() const { return layout().typeClass; }
  bool isComptimeOnly() const { return typeClass() >= TypeClass::comptime_only; }
  /// Whether a value takes any room at run time. Those that do not vanish in the back ends.
  bool hasRuntimeBits() const { return typeClass() == TypeClass::runtime && size() != 0; }

  /// Of a container.
  std::span<const Field> fields() const;
  /// The integer type that a value is: that of an enum, packed type, bool or error set. An int itself.
  Type backingInt() const;
  /// The logical bits of what `@bitCast` takes, and of pointers.
  uint64_t bitSize() const;
  /// Of a pointer: the written alignment, or else the pointee's.
  uint32_t pointeeAlignment() const;

  /// An optional is stored as its payload alone where that has a spare value: the null address for a pointer
  /// or slice that does not allow zero, and 0 for an error set. Any other has a flag.
  bool optionalHasFlag() const;

  /// The stored pieces of a type that is not packed, by number: the fields of a struct or union, the elements
  /// of an array or vector (then the sentinel), and the two of a slice, optional or error union below.
  Part part(uint64_t index) const;
  static constexpr uint32_t kPayloadPart = 0;
  /// A bool that is true if an optional with a flag holds its payload.
  static constexpr uint32_t kFlagPart = 1;
  /// Of the error set's type; stored as 0 if there is a payload.
  static constexpr uint32_t kErrorPart = 1;
  static constexpr uint32_t kPointerPart = 0;
  static constexpr uint32_t kLengthPart = 1;
  /// Of a union for which `Container::storesTag`.
  static constexpr uint32_t kTagPart = UINT32_MAX;

 private:
  friend class Pool;
  const TypeNode& data() const;
  /// Of a type whose layout follows from those of its parts.
  void deriveLayout() const;
};

struct Part {
  Type type;
  uint64_t offset = 0;
};

enum class PointerForm : uint8_t { one, many, slice, c };

struct PointerInfo {
  static constexpr uint32_t kNoLane = UINT32_MAX;

  Type child;
  Value sentinel;
  PointerForm form = PointerForm::one;
  AddressSpace space = AddressSpace::generic;
  bool isConst = false;
  bool isVolatile = false;
  /// Always set for a C pointer.
  bool allowsZero = false;
  /// As written; 0 if it was not.
  uint32_t alignment = 0;
  /// Not 0 for a pointer to part of a packed value or vector. The address is then that of the host: an
  /// integer of this many bytes, of which the pointee is the bits from `bitOffset`; or, if there is a `lane`,
  /// a vector of this many elements.
  uint32_t hostSize = 0;
  uint32_t bitOffset = 0;
  uint32_t lane = kNoLane;

  bool operator==(const PointerInfo&) const = default;
};

struct CallingConvention {
  enum class Kind : uint8_t {
    automatic,
    inline_,
    naked,
    /// The target's C convention.
    c,
    /// An entry point on a GPU.
    kernel,
    /// Known to back ends by `tag`.
    other,
  };

  Kind kind = Kind::automatic;
  /// The tag in `std.lang.CallingConvention`; none for the first two kinds.
  Name tag;
  /// The `incoming_stack_alignment`, or 0.
  uint32_t stackAlignment = 0;
  /// The fixed size of a kernel's groups; all 0 if the launch chooses it.
  std::array<uint32_t, 3> groupSize = {};
  /// The whole `std.lang.CallingConvention`; none for the first two kinds.
  Value value;

  bool operator==(const CallingConvention&) const = default;
  /// Whether only Zig code calls it, so that any type can be passed.
  bool isInternal() const { return kind == Kind::automatic || kind == Kind::inline_; }
};

struct Parameter {
  /// Unknown for `anytype`, and where it depends on an earlier argument.
  Type type;
  bool isComptime = false;
  bool isNoalias = false;

  bool operator==(const Parameter&) const = default;
};

struct Signature {
  std::span<const Parameter> parameters;
  /// Unknown, or an error union of an unknown payload, where it depends on an argument.
  Type result;
  CallingConvention convention;
  bool isVariadic = false;
};

struct ErrorSet {
  /// In order of `Name::id`. Of an inferred set, those found so far.
  std::span<const Name> names;
  /// `anyerror`, or an inferred set that includes it.
  bool isAny = false;
  /// Whether Sema works out the members from a function's body.
  bool isInferred = false;
  /// False for an inferred set until Sema has all its members.
  bool isComplete = true;
  /// The function that an inferred set belongs to; null for that of an inline call.
  Function* owner = nullptr;

  bool contains(Name name) const;
};

struct Field {
  /// "0", "1" and so on in a tuple.
  Name name;
  /// None in an enum.
  Type type;
  /// A struct field's default, once Sema has evaluated those; always there in a tuple's comptime field.
  /// For a field of an enum, or of a union with a tag, the value of the enum that names it.
  Value value;
  /// In bytes, or in bits within a packed type.
  uint64_t offset = 0;
  /// As written; 0 if it was not.
  uint32_t alignment = 0;
  bool isComptime = false;
};

enum class ContainerLayout : uint8_t { automatic, extern_, packed };

/// A struct, union, enum or opaque type. It has an identity before it has fields: Sema fills in the second
/// group of members and then calls `Pool::layOut`. Tuples are complete from the start.
struct Container {
  /// Counts up from 0, for side tables.
  uint32_t index = 0;
  /// As `@typeName` gives it; none for a tuple.
  Name name;
  syntax::Location location;
  ContainerLayout layout = ContainerLayout::automatic;
  bool isTuple = false;

  std::span<Field> fields;
  /// The integer type of an enum or a packed type. It is `noreturn` for an empty enum.
  Type backingInt;
  /// The enum that says which field of a union is active, or none.
  Type tagType;
  /// The union stores `tagType` for safety checks only, and programs cannot see it.
  bool hasHiddenTag = false;
  bool hasWrittenBacking = false;
  bool isNonExhaustive = false;
  /// As a kernel's parameter it is filled in from the item's position, and the host does not pass it. Sema
  /// sets this when it checks such a kernel.
  bool isPosition = false;
  /// From `@SpirvType`: as many elements as the bound buffer holds. Its only field is an empty array of them.
  bool isRuntimeArray = false;

  /// Set by `Pool::layOut`.
  bool isLaidOut = false;
  uint64_t tagOffset = 0;
  /// Of a union in which just one field can hold a value. Its tag is known, and takes no room.
  std::optional<uint32_t> onlyField;

  bool isTaggedUnion() const { return tagType && !hasHiddenTag; }
  bool storesTag() const { return tagType && !onlyField; }

  /// These two are fast for any number of fields, once the type is laid out.
  std::optional<uint32_t> fieldNamed(Name wanted) const;
  /// The field of an enum, or of a union with a tag, whose `value` this is.
  std::optional<uint32_t> fieldWithTag(Value tag) const;

  /// Field indices sorted for those two searches; empty for a short list.
  std::span<const uint32_t> byName;
  std::span<const uint32_t> byTag;
};

struct TypeNode : ValueNode {
  TypeKind typeKind = TypeKind::void_;
  bool isSigned = false;
  /// Computed on first use.
  mutable bool hasLayout = false;
  uint32_t bits = 0;
  mutable Layout layout;
  uint64_t length = 0;
  /// `child` and `sentinel` serve every kind that has them.
  PointerInfo pointer;
  /// An error union's set; the `backingInt` of a bool or error set; the `[*]T` of a slice.
  Type related;
  /// The type of the part that a slice or optional adds: `usize` or `bool`.
  Type extraPart;
  /// Of a primitive that its width does not name, such as `usize`.
  Name name;
  ErrorSet* errorSet = nullptr;
  const Signature* signature = nullptr;
  Container* container = nullptr;
  /// The least values of an integer type, by number, which the pool finds without hashing. Filled on use.
  mutable std::span<Value> smallValues;
};

inline Type Value::type() const { return Type(node_->type); }
inline Type Value::asType() const { return Type(static_cast<const TypeNode*>(node_)); }

inline Type::Type(const TypeNode* node) : Value(node) {}
inline const TypeNode& Type::data() const { return *static_cast<const TypeNode*>(node_); }
inline TypeKind Type::kind() const { return data().typeKind; }
inline uint32_t Type::bits() const { return data().bits; }
inline bool Type::isSigned() const { return data().isSigned; }
inline Type Type::child() const { return data().pointer.child; }
inline uint64_t Type::length() const { return data().length; }
inline Value Type::sentinel() const { return data().pointer.sentinel; }
inline const PointerInfo& Type::pointer() const { return data().pointer; }
inline Type Type::errorSetType() const { return data().related; }
inline ErrorSet& Type::errorSet() const { return *data().errorSet; }
inline const Signature& Type::signature() const { return *data().signature; }
inline Container& Type::container() const { return *data().container; }
inline bool Type::isContainer() const { return data().container != nullptr; }
inline bool Type::isSinglePointer() const { return isPointer() && pointer().form == PointerForm::one; }
inline bool Type::isManyPointer() const { return isPointer() && pointer().form == PointerForm::many; }
inline bool Type::isSlice() const { return isPointer() && pointer().form == PointerForm::slice; }
inline bool Type::isCPointer() const { return isPointer() && pointer().form == PointerForm::c; }
inline bool Type::isTuple() const { return isContainer() && container().isTuple; }
inline bool Type::isPacked() const { return isContainer() && container().layout == ContainerLayout::packed; }

inline const Layout& Type::layout() const {
  if (!data().hasLayout) [[unlikely]] {
    deriveLayout();
  }
  return data().layout;
}

/// As `@typeName` gives it.
std::string toText(Type type);

}  // namespace kzig
