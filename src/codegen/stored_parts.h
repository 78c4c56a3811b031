#pragma once

#include <cstdint>
#include <vector>

#include "pool/pool.h"

namespace kzig::codegen {

struct StoredPart {
  Value value;
  uint64_t offset = 0;
};

/// The parts that take room in a defined struct, union, slice, optional or error union, in order of offset.
/// The bytes between them are undefined.
std::vector<StoredPart> storedParts(Pool& pool, Value value);

}  // namespace kzig::codegen
