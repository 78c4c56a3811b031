#pragma once

#include <string>

#include "abi/image.h"

namespace kzig::compiler::javascript {

/// Whether its kernels can report a panic, a print or unfit waves.
bool hasReports(const abi::ModuleInfo& info);

/// JavaScript that defines `description`: what the files in parts/ need to know of a module.
std::string describe(const abi::ModuleInfo& info);

}  // namespace kzig::compiler::javascript
