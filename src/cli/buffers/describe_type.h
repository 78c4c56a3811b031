#pragma once

/// From the compiler's types to the plain descriptions that arguments are checked against.

#include <string>

#include "cli/buffers/element_types.h"
#include "pool/type.h"

namespace kzig::cli {

/// The type must have run-time bits.
ElementType describeType(Type type);

/// The sentinel of an array or pointer as memory holds it. Empty unless that is a scalar.
std::string sentinelBytes(Type type);

}  // namespace kzig::cli
