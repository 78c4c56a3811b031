// Error return traces. No program has them yet, as with `-fno-error-tracing`.

#include "sema/handlers.h"
#include "sema/lang.h"

namespace kzig::sema {

Result analyzeSaveErrorTrace(Block& block, const zir::None& /*inst*/) { return block.pool.voidValue; }

Result analyzeRestoreErrorTrace(Block& block, const zir::Binary& /*inst*/) { return block.pool.voidValue; }

Result analyzeErrorReturnTrace(Block& block, const zir::Builtin& /*inst*/) {
  Pool& pool = block.pool;
  return pool.null(pool.optionalType(pool.pointerType({.child = langType(block, "StackTrace")})));
}

}  // namespace kzig::sema
