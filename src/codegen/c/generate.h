#pragma once

/// The C back end. doc/c-backend.md describes its output.

#include <string>

#include "air/program.h"
#include "codegen/options.h"
#include "pool/pool.h"

namespace kzig::codegen::c {

/// Whether the support header, lib/kzig.h, suits the target.
bool supportsTarget(const Target& target);

/// One translation unit with the exports and all that they reach. Throws a `Failure` for what C cannot say.
std::string generate(const air::Program& program, Pool& pool, const Options& options);

}  // namespace kzig::codegen::c
