#pragma once

/// The layout of a kernel's value or of a buffer's element, as plain data that needs no compiler to read.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/buffers/array.h"
#include "support/big_int.h"

namespace kzig::cli {

struct ElementField;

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

  /// Those of a struct or packed struct that take room, as they were declared. An array has one, its element.
  std::vector<ElementField> fields;

  const ElementType& element() const;
};

struct ElementField {
  std::string name;
  /// In bytes, or in bits within an integer.
  uint64_t offset = 0;
  ElementType type;
};

inline const ElementType& ElementType::element() const { return fields.front().type; }

/// The dtype of a scalar, if numpy has one. An integer of an odd width has that of its storage.
std::optional<Dtype> scalarDtype(const ElementType& type);

/// `count` elements whose bytes are zero, but for their sentinels.
std::string zeroElements(const ElementType& type, uint64_t count);

/// Those as an array. A struct becomes a record, and an array adds an axis.
Array zeroArray(const ElementType& type, uint64_t count);

/// Throws a `Failure` if any part of these elements is no value of its type.
void checkValues(const ElementType& type, std::string_view elements);

}  // namespace kzig::cli
