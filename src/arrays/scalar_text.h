#pragma once

/// Scalars as a command line spells them.

#include <string>
#include <string_view>

#include "arrays/element_values.h"

namespace kzig::arrays {

/// The bytes of a number, bool, enum or packed value. Throws a `Failure` that says what was expected.
std::string parseScalar(const ElementType& type, std::string_view text);

/// The same for an integer of this many bytes, from the least signed value to the greatest unsigned one.
std::string parseIntegerOfEitherSign(uint64_t size, std::string_view text);

/// The same for bytes of unknown meaning: `2` is such an integer, and `2.0` a float of that size.
std::string parseBits(uint64_t size, std::string_view text);

}  // namespace kzig::arrays
