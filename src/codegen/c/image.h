#pragma once

#include <string>
#include <string_view>

#include "pool/value.h"

namespace kzig::codegen::c {

struct Unit;

/// The bytes of a value, as a C object. Its C type is not the value's: C could not initialise that with the
/// raw bytes of a union, a NaN's payload, or the run-time parts of a comptime-only struct. It is an array if
/// all its scalars are alike, and else a packed struct of such arrays. Undefined bytes are zero.
struct Image {
  /// Empty for an array.
  std::string typeDefinition;
  /// Such as `u16 name[3]`.
  std::string declaration;
  std::string initializer;
  bool holdsAddresses = false;
};

Image writeImage(Unit& unit, Value value, std::string_view name);

}  // namespace kzig::codegen::c
