#pragma once

#include "codegen/legalize/memory/regions.h"

namespace kzig::codegen::legalize {

/// Puts an acquire fence after each relaxed or volatile load on which a loop may wait for another item. Mesa
/// deletes a loop that does nothing but such loads.
void keepSpinLoops(IrValue kernel, const MemoryPlan& plan);

}  // namespace kzig::codegen::legalize
