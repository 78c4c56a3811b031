#pragma once

/// Comptime-known values as LLVM constants.

#include <cstdint>
#include <vector>

#include "codegen/llvm/shapes.h"
#include "codegen/stored_parts.h"

namespace kzig::codegen {

struct Unit;

/// In the form that the type's `Shape` gives.
Lowered lowerConstant(Unit& unit, Value value);

/// Of a scalar type, in its type for registers.
IrValue scalarConstant(Unit& unit, Value value);

/// The null value of an address type.
IrValue nullPointer(Unit& unit, Type type);

/// A generic pointer that is not null and has this alignment, for something that takes no room.
IrValue danglingPointer(Unit& unit, uint32_t alignment);

}  // namespace kzig::codegen
