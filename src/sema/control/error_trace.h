#pragma once

/// Error return traces. Each return of an error adds its address to the trace, and dealing with the error
/// takes those addresses off again.

#include "sema/core/block.h"

namespace kzig::sema {

/// At the start of a function's run-time code.
void enterErrorTrace(Block& block);

/// Before a function returns `result`, which has its return type.
void traceReturn(Block& block, const Operand& result);

}  // namespace kzig::sema
