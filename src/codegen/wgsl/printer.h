#pragma once

#include <cstdint>
#include <string>

#include "codegen/wgsl/helpers.h"
#include "codegen/wgsl/names.h"
#include "codegen/wgsl/tree.h"

namespace kzig::codegen::wgsl {

/// How many `if`s and loops lie around the innermost statement.
uint32_t depthOf(const Block& block);

/// The lines between the function's braces. Each variable is declared in `scope`, as late and as far in as it
/// can be.
std::string printBody(Function& function, Scope& scope, Helpers& helpers);

}  // namespace kzig::codegen::wgsl
