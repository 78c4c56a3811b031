#pragma once

/// Scalars as the bytes that they are in the target's memory.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pool/pool.h"

namespace kzig::sema {

/// An empty entry is undefined.
using MemoryByte = std::optional<uint8_t>;
using MemoryBytes = std::vector<MemoryByte>;

/// An integer, float, bool, enum, packed type or address.
bool isScalar(Type type);

/// None for a pointer to an object, whose address only the running program knows.
std::optional<MemoryBytes> bytesOfScalar(Pool& pool, Value scalar);

/// Undefined if all the bytes are. Otherwise an undefined byte counts as 0xaa.
Value scalarFromBytes(Pool& pool, Type type, std::span<const MemoryByte> bytes);

/// The number that a defined pointer or optional pointer is; none if it points to an object.
std::optional<uint64_t> numericAddress(const Pool& pool, Value pointer);

/// The pointer or optional pointer with this number.
Value pointerAt(Pool& pool, Type type, uint64_t address);

}  // namespace kzig::sema
