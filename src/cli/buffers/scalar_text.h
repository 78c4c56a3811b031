#pragma once

/// Scalars as a command line spells them.

#include <string>
#include <string_view>

#include "cli/buffers/element_types.h"

namespace kzig::cli {

/// The bytes of a number, bool, enum or packed value. Throws a `Failure` that says what was expected.
std::string parseScalar(const ElementType& type, std::string_view text);

}  // namespace kzig::cli
