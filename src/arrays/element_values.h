#pragma once

/// The values of an element type: its zeros, and which bytes are none of them.

#include <optional>
#include <string>
#include <string_view>

#include "abi/element_type.h"
#include "arrays/array.h"

namespace kzig::arrays {

using abi::ElementField;
using abi::ElementType;
using abi::EnumMember;

/// The dtype of a scalar, if numpy has one. An integer of an odd width has that of its storage.
std::optional<Dtype> scalarDtype(const ElementType& type);

/// `count` elements whose bytes are zero, but for their sentinels.
std::string zeroElements(const ElementType& type, uint64_t count);

/// Those as an array. A struct becomes a record, and an array adds an axis.
Array zeroArray(const ElementType& type, uint64_t count);

/// Throws a `Failure` if any part of these elements is no value of its type.
void checkValues(const ElementType& type, std::string_view elements);

}  // namespace kzig::arrays
