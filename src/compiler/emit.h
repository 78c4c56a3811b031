#pragma once

/// Output through LLVM and LLD. The rest of this layer reaches them only through this header, so that kzig1
/// can do without them: stage1/ has its own definitions.

#include <string>

#include "compiler/compilation.h"

namespace kzig::compiler {

bool hasLlvm();

/// The content of each artifact that has a path, as far as it depends on the sources and flags alone.
PerArtifact<std::string> produceWithLlvm(Compilation& compilation, const PerArtifact<std::string>& paths);

/// Links the binary, unless `produceWithLlvm` has.
std::string finishWithLlvm(const Job& job, std::string binary);

}  // namespace kzig::compiler
