#pragma once

/// What the spelling of a type says of its layout.

#include <string_view>

#include "abi/element_type.h"
#include "abi/image.h"

namespace kzig::abi {

/// Of a bool, a number of up to 128 bits, or arrays and vectors of those. Null for any other name.
SharedType layoutNamed(std::string_view name);

/// Fills in the layout, address space and sentinel of a parameter whose kernel info is too old to have them,
/// as far as its names tell.
void deriveFromNames(TypeInfo& parameter);

}  // namespace kzig::abi
