#pragma once

/// The accesses that a format lacks.

#include <vector>

#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/memory/regions.h"

namespace kzig::codegen::legalize {

/// What `kIsContended` asks of a region.
bool isContended(const Region& region, bool countsGroup);

/// Those of the targets on which the format has this access. Throws a `Failure` if no use is left for it.
std::vector<const Region*> accessibleRegions(IrValue instruction, const Access& access,
                                             const Targets& targets, const Format& format);

}  // namespace kzig::codegen::legalize
