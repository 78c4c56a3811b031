#pragma once

#include "cli/compile_flags.h"

namespace kzig::cli {

/// `kzig test` for a GPU target: runs each test as a kernel, and gives the exit status.
int runGpuTests(const CompileFlags& flags);

}  // namespace kzig::cli
