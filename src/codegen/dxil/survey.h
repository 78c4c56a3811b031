#pragma once

#include <unordered_set>
#include <vector>

#include "codegen/dxil/shader.h"
#include "codegen/legalize/bound.h"

namespace kzig::codegen::dxil {

/// How a kernel uses memory, which decides the shader model and so must be known before any code is written.
struct Survey {
  /// As `Shader` has them.
  uint32_t uniformBytes = 0;
  std::vector<RawBuffer> buffers = {};
  /// The IR's array for each of those buffers.
  std::vector<IrValue> bufferArrays = {};
  /// The rest, in the order of first use.
  std::vector<IrValue> otherArrays = {};
  /// The arrays of both kinds that have atomics of 64 bits.
  std::unordered_set<IrValue> withWideAtomics = {};
  /// Those that the kernel may change.
  std::unordered_set<IrValue> written = {};
};

Survey surveyMemory(IrValue kernel, const legalize::Interface& interface);

}  // namespace kzig::codegen::dxil
