#pragma once

#include "codegen/c/text.h"
#include "pool/value.h"

namespace kzig::codegen::c {

struct Unit;

/// A comptime-known value as an expression. It is `0` if the type has no run-time bits. For an integer of up
/// to 128 bits, or an address, it is a constant expression.
Expression literal(Unit& unit, Value value);

/// An address that is not null and has this alignment, for something that takes no room.
Expression danglingPointer(uint32_t alignment);

}  // namespace kzig::codegen::c
