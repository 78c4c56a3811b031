#pragma once

/// The parameters of a kernel for which its host binds a buffer, in a format without addresses.

#include <optional>
#include <string>

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

struct BufferParameter {
  std::string name;
  bool isConst = false;
  bool mayBeNull = false;
};

/// The marks are attributes, which the optimiser keeps.
void markAsBuffer(const Builder& ir, IrValue kernel, unsigned position, const BufferParameter& parameter);
std::optional<BufferParameter> bufferParameterOf(IrValue kernel, unsigned position);

}  // namespace kzig::codegen::legalize
