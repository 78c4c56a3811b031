#pragma once

#include "codegen/legalize/binary.h"
#include "codegen/legalize/legalize.h"

namespace kzig::codegen::legalize {

/// For a format with bindings. Throws a `Failure` about a kernel that takes more than `target/limits.h`
/// allows, and notes in `binary` each raised limit that is needed.
void checkLimits(Binary& binary, LLVMModuleRef module, const Legalized& legalized, const Settings& settings);

}  // namespace kzig::codegen::legalize
