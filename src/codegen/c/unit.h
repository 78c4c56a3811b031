#pragma once

#include "air/program.h"
#include "codegen/c/scalars.h"
#include "codegen/c/symbols.h"
#include "codegen/c/types.h"
#include "codegen/options.h"
#include "pool/pool.h"

namespace kzig::codegen::c {

/// What all functions of one translation unit share.
struct Unit {
  const air::Program& program;
  Pool& pool;
  const Options& options;
  Types types = {program, pool};
  Scalars scalars = {pool, types};
  Symbols symbols = Symbols(*this);
};

}  // namespace kzig::codegen::c
