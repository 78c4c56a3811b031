#pragma once

/// Where each pointer of a kernel comes from.

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

struct Origin {
  enum class Kind : uint8_t {
    /// An `alloca` or a global.
    object,
    /// An address that the host gave.
    device,
    /// The start of a buffer that the host has bound.
    binding,
    null,
    /// An integer, which may be the address of anything that escapes.
    integer,
  };

  Kind kind;
  /// The object, or the first pointer.
  IrValue value;
  /// Whether some pointer from here becomes an integer.
  bool escapes = false;
  /// Whether some pointer from here may also point to another object.
  bool mixes = false;
};

struct Provenance {
  std::vector<Origin> origins;
  /// For each pointer, the numbers of its origins. An undefined one has none.
  std::unordered_map<IrValue, std::vector<uint32_t>> originsOf;
};

/// First rewrites the kernel so that pointers pass through memory only as integers, and so that constant
/// pointers and expressions are only the operands of `freeze`.
Provenance traceProvenance(IrValue kernel);

}  // namespace kzig::codegen::legalize
