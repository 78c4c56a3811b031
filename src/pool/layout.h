#pragma once

#include "pool/type.h"
#include "support/arena.h"
#include "target/target.h"

namespace kzig {

/// Of `type`, `comptime_int` and the like. They take room so that each part of a value has its own offset.
constexpr Layout kComptimeOnlyLayout = {.size = 8, .alignment = 1, .typeClass = TypeClass::comptime_only};
constexpr Layout kNoValuesLayout = {.size = 0, .alignment = 1, .typeClass = TypeClass::no_values};
constexpr Layout kOneValueLayout = {.size = 0, .alignment = 1, .typeClass = TypeClass::one_value};

Layout vectorLayout(const Target& target, uint32_t length, Type element);

/// Where the payload and the error of an error union lie.
struct ErrorUnionOffsets {
  uint64_t payload = 0;
  uint64_t error = 0;
};
ErrorUnionOffsets errorUnionOffsets(Type errorUnion);

/// Builds the tables behind `Container::fieldNamed` and `Container::fieldWithTag`.
void indexFields(Container& container, bool hasTags, Arena& arena);

}  // namespace kzig
