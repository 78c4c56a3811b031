#pragma once

#include <string>

#include "driver/compile.h"

namespace kzig::driver {

/// Whether some artifact with a path comes from a back end.
bool needsCode(const PerArtifact<std::string>& paths);

/// Generates and links what `paths` asks for, then writes all of the files or none.
void emitArtifacts(Compilation& compilation, const PerArtifact<std::string>& paths);

/// The same from the sources, or from the cache if they have been compiled in the same way before.
void buildArtifacts(const Job& job, const PerArtifact<std::string>& paths);

}  // namespace kzig::driver
