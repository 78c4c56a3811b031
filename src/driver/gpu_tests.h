#pragma once

#include "driver/compile_flags.h"

namespace kzig::driver {

/// `kzig test` for a GPU target: runs each test as a kernel, and gives the exit status.
int runGpuTests(CompileFlags flags);

}  // namespace kzig::driver
