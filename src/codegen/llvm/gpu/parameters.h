#pragma once

/// Where the host puts a kernel's arguments.

#include <cstdint>
#include <vector>

#include "pool/symbol.h"
#include "target/target.h"

namespace kzig::codegen {

struct HostParameters {
  struct Slot {
    /// Among the parameters in the source.
    size_t index;
    uint64_t offset;
    uint32_t alignment;
  };

  /// Only for those that the host passes.
  std::vector<Slot> slots;
  /// Up to the end of the last one.
  uint64_t bytes = 0;
};

HostParameters layOutParameters(const Function& kernel, const Target& target);

}  // namespace kzig::codegen
