#pragma once

/// Zig's types as numpy's, and as text on a command line.

#include <optional>
#include <string>
#include <string_view>

#include "device/array.h"
#include "pool/type.h"

namespace kzig::device {

/// The dtype of a number or bool, if numpy has one. An integer of an odd width has that of its storage.
std::optional<Dtype> scalarDtype(Type type);

/// `count` elements of the type, all bytes zero. A struct becomes a record, and an array adds an axis.
Array zeroArray(Type element, uint64_t count);

/// The bytes of a number, bool, enum or packed value. Throws a `UserError` that says what was expected.
std::string parseScalar(Type type, std::string_view text);

/// Throws a `UserError` if an element of an integer or bool type is outside that type's range.
void checkRange(Type element, const Array& array);

}  // namespace kzig::device
