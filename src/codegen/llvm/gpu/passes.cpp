#include "codegen/llvm/gpu/platform.h"

namespace kzig::codegen {

std::string GpuPlatform::passes(OptimizeMode mode) const {
  if (mode == OptimizeMode::debug) return {};
  return mode == OptimizeMode::small ? "default<Os>" : "default<O2>";
}

}  // namespace kzig::codegen
