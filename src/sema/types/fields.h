#pragma once

/// Finding the fields of types, and which part of a value is active.

#include <optional>
#include <string_view>

#include "sema/core/block.h"

namespace kzig::sema {

/// The index of a field of a struct, tuple, union or enum, which is laid out now if need be.
std::optional<uint32_t> findField(Block& block, Type container, Name name, Location where);

/// The same, or an error.
uint32_t requireField(Block& block, Type container, Name name, Location where);

[[noreturn]] void failTupleIndex(const Block& block, Type tuple, uint64_t index, Location where);

/// The type inside any number of optionals and error unions.
Type unwrapped(Type type);

/// An optional, error union, union or C pointer, of which only the choice of active part is to be trusted.
/// No value unless that is comptime-known. The type is laid out afterwards.
Value outlineOf(Block& block, Result whole, Location where);

}  // namespace kzig::sema
