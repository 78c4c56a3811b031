#pragma once

/// From what a user has for a parameter to the bytes that a device gets, by the kernel info alone. Each
/// function throws a `Failure` that says what the parameter expects, but does not name it.

#include <string>
#include <string_view>

#include "abi/image.h"
#include "arrays/element_map.h"

namespace kzig::arrays {

/// What one parameter gets, still on the host.
struct Binding {
  /// A value, or the elements of a buffer. Null has none.
  std::string bytes = {};
  bool isBuffer = false;
  bool isWritable = false;
  /// Of a buffer: the form in which it comes back.
  MappedArray array = {};
};

/// A buffer if the parameter points to memory, and else one value. For a foreign parameter, an array of no
/// dimensions is a value and any other a buffer.
Binding bindArray(const abi::TypeInfo& type, Array array);

/// For an array that is on the device already: it must be one that `bindArray` would pass on as it is. Its
/// values are not looked at.
void checkInPlace(const abi::TypeInfo& type, const Dtype& dtype, const ArrayShape& shape);

/// A buffer of `count` elements, of which the last is any sentinel. The parameter points to memory.
Binding bindZeros(const abi::TypeInfo& type, uint64_t count);

/// A number, a bool or the name of an enum's field. The parameter does not point to memory.
Binding bindText(const abi::TypeInfo& type, std::string_view text);

}  // namespace kzig::arrays
