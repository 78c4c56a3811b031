#pragma once

/// The layout of a kernel's value or of a buffer's element, as plain data that needs no compiler to read.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "support/big_int.h"

namespace kzig::abi {

struct ElementType;

/// A type is described once, however many others hold it.
using SharedType = std::shared_ptr<const ElementType>;

struct ElementField {
  std::string name;
  /// In bytes, or in bits within an integer.
  uint64_t offset = 0;
  SharedType type;
};

struct EnumMember {
  std::string name;
  BigInt value;
};

struct ElementType {
  enum class Kind : uint8_t {
    bool_,
    /// Enums, packed types and addresses too.
    integer,
    float_,
    /// Vectors too, if each lane fills whole bytes.
    array,
    /// Tuples too.
    struct_,
    /// Only its size is known, as for a union, an optional or a vector of bits.
    bytes,
  };

  Kind kind = Kind::bytes;
  /// As Zig spells it.
  std::string name = {};
  uint64_t size = 0;

  /// Of a scalar. The bits beyond an integer's repeat its sign.
  uint32_t bits = 0;
  bool isSigned = false;
  /// Of an enum, in order of value.
  std::vector<EnumMember> members = {};
  /// Whether the members are the only values.
  bool isExhaustive = false;

  /// Of an array, without its sentinel.
  uint64_t length = 0;
  /// The bytes that follow an array's elements; empty if there are none.
  std::string sentinel = {};
  bool isVector = false;
  bool isTuple = false;

  /// Those of a struct that take room, or the scalars of a packed struct, as they were declared. An array has
  /// one, its element.
  std::vector<ElementField> fields = {};

  /// What a walk through all fields meets: how many types, and how many levels of them. `share` counts both.
  uint64_t parts = 1;
  uint32_t depth = 1;

  bool isScalar() const { return kind == Kind::bool_ || kind == Kind::integer || kind == Kind::float_; }
  const ElementType& element() const { return *fields.front().type; }
};

/// A few declarations can make a type that no walk would get through. One that has more parts or levels than
/// these is shared as `bytes`.
inline constexpr uint64_t kMostTypeParts = 1 << 20;
inline constexpr uint32_t kDeepestType = 256;

SharedType share(ElementType type);

/// Whether Zig could lay a type out like this, given that its fields' types are sound. All users of a
/// description rely on that, so one from a file must be asked.
bool isSound(const ElementType& type);

}  // namespace kzig::abi
