#pragma once

/// Scalars as a command line spells them.

#include <string>
#include <string_view>

#include "device/element_types.h"

namespace kzig::device {

/// The bytes of a number, bool, enum or packed value. Throws a `UserError` that says what was expected.
std::string parseScalar(const ElementType& type, std::string_view text);

}  // namespace kzig::device
