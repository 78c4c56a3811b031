#pragma once

#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/memory/regions.h"

namespace kzig::codegen::legalize {

/// Throws a `Failure` if the format has no such access to the memory that the pointer may reach.
void checkAccess(IrValue instruction, const Access& access, const Targets& targets, const Format& format);

}  // namespace kzig::codegen::legalize
