#pragma once

/// The faults that a kernel in SPIR-V, DXIL or WGSL finds by itself, and leaves in its block of globals.

#include <optional>
#include <string_view>

#include "runtime/globals_block.h"

namespace kzig::runtime {

/// Whether `takeReportedFault` must follow each launch.
bool mayReportFaults(const GlobalsBlock& globals);

/// Also clears it. `device` is the name for messages.
std::optional<Fault> takeReportedFault(GlobalsBlock& globals, std::string_view device);

}  // namespace kzig::runtime
