#pragma once

/// The types and state spaces of PTX.

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/float_formats.h"

namespace kzig::sim::ptx {

struct Type {
  enum class Kind : uint8_t { bits, unsigned_int, signed_int, float_, predicate };

  /// Without its dot.
  std::string_view name;
  Kind kind;
  uint32_t laneBits;
  /// 2 for a packed type, such as `f16x2`.
  uint32_t lanes = 1;
  /// Of a float, which lies in the top bits of its lane.
  FloatFormat format = {};

  uint32_t bits() const { return laneBits * lanes; }
  uint32_t bytes() const { return (bits() + 7) / 8; }
  bool isFloat() const { return kind == Kind::float_; }
  bool isSigned() const { return kind == Kind::signed_int; }
  bool isInteger() const { return kind == Kind::unsigned_int || isSigned(); }
};

/// Null if there is none such.
const Type* findType(std::string_view name);
/// There must be one.
const Type& typeNamed(std::string_view name);

/// A number that stands for the type where a pointer would take too much room.
uint8_t indexOf(const Type& type);
const Type& typeAt(uint8_t index);

enum class Space : uint8_t { generic, global, shared, local, constant, parameter, register_ };

/// By a modifier or directive, such as `shared::cta`.
std::optional<Space> findSpace(std::string_view name);
std::string_view toText(Space space);

}  // namespace kzig::sim::ptx
