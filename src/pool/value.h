#pragma once

/// Handles to interned types and values. Equal handles mean equal things, and the reverse. A handle is a
/// pointer to a node that never moves or changes, so asking a question needs no pool; only making does.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/big_int.h"
#include "support/float.h"
#include "support/name.h"

namespace kzig {

class Type;
struct Function;
struct Global;
struct TypeNode;
struct ValueNode;
struct Address;

enum class ValueKind : uint8_t {
  type,
  /// Of any type. An aggregate whose parts are all undefined is this too.
  undefined,
  /// `{}`.
  unit,
  /// `null`, as itself or as an optional. A null C pointer is a pointer.
  null,
  /// Of an integer type, or the backing integer of a bool, enum, packed struct or packed union.
  integer,
  float_,
  enum_literal,
  /// Of an error set or error union type.
  error,
  /// An optional or error union that holds its payload.
  wrapped,
  /// Any pointer but a slice.
  pointer,
  /// A struct, tuple, array or vector; or a slice, whose parts are its pointer and length.
  aggregate,
  union_,
  function,
};

/// A comptime-known value. A default-constructed handle is "no value".
class Value {
 public:
  Value() = default;
  explicit Value(const ValueNode* node) : node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Value&) const = default;
  const ValueNode* node() const { return node_; }

  /// Counts up in order of creation; hash this, never the address.
  uint32_t id() const;
  struct Hash {
    size_t operator()(Value value) const { return value.id(); }
  };

  ValueKind kind() const;
  Type type() const;

  bool isUndefined() const { return kind() == ValueKind::undefined; }
  bool isNull() const { return kind() == ValueKind::null; }
  bool isError() const { return kind() == ValueKind::error; }
  /// Whether it is undefined or has an undefined part, at any depth short of a pointer.
  bool hasUndefined() const;
  /// Whether it can reach a comptime variable, through pointers too.
  bool reachesComptimeVariable() const;

  // Each of the rest is for one kind.

  Type asType() const;
  BigInt toInt() const;
  /// The low 64 bits of an integer.
  uint64_t toU64() const;
  bool toBool() const { return toU64() != 0; }
  Float toFloat() const;
  /// Of an enum literal or error.
  Name name() const;
  /// Of a wrapped value or a union.
  Value payload() const;
  /// The active field of a union. `kRawBytes` for an extern union whose payload is its bytes, a `[N]u8`.
  uint32_t activeField() const;
  static constexpr uint32_t kRawBytes = UINT32_MAX;
  Function& function() const;
  const Address& address() const;

  /// An aggregate is stored in the first of these forms that fits. `Pool::part` reads all three.
  /// The element of an array or vector whose elements are all the same, or no value.
  Value repeated() const;
  /// The elements of an array or vector of `u8` if all are defined, without the sentinel. One that is
  /// `repeated` has them too, unless it is longer than `kMaxRepeatedBytes`.
  std::optional<std::string_view> bytes() const;
  static constexpr uint64_t kMaxRepeatedBytes = 1024;
  /// Every field of a struct, comptime ones too; every element, without the sentinel; a slice's two parts.
  std::span<const Value> parts() const;

 protected:
  const ValueNode* node_ = nullptr;
};

/// Where a comptime-known pointer points: an object, and a byte offset into it. Every type has a layout,
/// even a comptime-only one, so that this is enough for a pointer to any part of anything.
struct Address {
  enum class Base : uint8_t {
    /// No object: `offset` is the address itself.
    integer,
    global,
    function,
    /// An unnamed copy of `constant`.
    constant,
    /// A comptime field whose value is `constant`. Storing that same value to it is allowed.
    comptime_field,
    /// The comptime variable that Sema numbers `variable`.
    variable,
  };

  Base base = Base::integer;
  /// The least alignment of a constant's copy, if more than its type's; otherwise 0.
  uint32_t alignment = 0;
  uint32_t variable = 0;
  Global* global = nullptr;
  Function* function = nullptr;
  Value constant;
  /// Wraps at 64 bits.
  uint64_t offset = 0;

  bool operator==(const Address&) const = default;

  Address plus(uint64_t bytes) const {
    Address moved = *this;
    moved.offset += bytes;
    return moved;
  }
  bool sameBase(const Address& other) const { return plus(other.offset - offset) == other; }
};

/// The start of every node. The nodes of each kind extend it.
struct ValueNode {
  const TypeNode* type = nullptr;
  uint32_t id = 0;
  ValueKind kind = ValueKind::unit;
  bool hasUndefined = false;
  bool reachesComptimeVariable = false;
};

/// Most integers need no more than one word.
struct IntegerNode : ValueNode {
  enum class Range : uint8_t { u64, negative_i64, wide };

  Range range = Range::u64;
  uint64_t lowWord = 0;
};

struct WideIntegerNode : IntegerNode {
  BigIntView value;
};

struct PointerNode : ValueNode {
  Address address;
};

inline uint32_t Value::id() const { return node_->id; }
inline ValueKind Value::kind() const { return node_->kind; }
inline bool Value::hasUndefined() const { return node_->hasUndefined; }
inline bool Value::reachesComptimeVariable() const { return node_->reachesComptimeVariable; }
inline uint64_t Value::toU64() const { return static_cast<const IntegerNode*>(node_)->lowWord; }
inline const Address& Value::address() const { return static_cast<const PointerNode*>(node_)->address; }

inline BigInt Value::toInt() const {
  const auto& integer = *static_cast<const IntegerNode*>(node_);
  if (integer.range == IntegerNode::Range::u64) return integer.lowWord;
  if (integer.range == IntegerNode::Range::negative_i64) return static_cast<int64_t>(integer.lowWord);
  return static_cast<const WideIntegerNode&>(integer).value;
}

/// As Zig writes values in messages; long and deep ones are cut short.
std::string toText(Value value);
/// As Zig writes the arguments in the name of a generic type, which shows only one level of nesting.
std::string toShallowText(Value value);

}  // namespace kzig
