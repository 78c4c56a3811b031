#pragma once

#include "cli/compile.h"

namespace kzig::cli {

/// Builds the kernels of a program that uses `gpu.Device` into it. Returns false if the result must not be
/// cached, because it came with warnings or depends on this machine's devices.
bool embedLaunchedKernels(Compilation& compilation, const CompileFlags& flags);

}  // namespace kzig::cli
