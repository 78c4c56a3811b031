#pragma once

#include <string>

#include "compiler/job.h"

namespace kzig::compiler {

/// Zig's `compiler_rt` as an object for the job's target: the routines that machine code calls, such as
/// `memcpy` and wide division. The first use compiles it into the global cache.
std::string compilerRtObject(const Job& job);

}  // namespace kzig::compiler
