#pragma once

#include "sim/services.h"

namespace kzig::sim::ptx {

inline constexpr std::string_view kPrintFunction = "vprintf";
inline constexpr std::string_view kAssertFunction = "__assertfail";

/// CUDA's `vprintf`. `values` holds the arguments, each aligned to its size. Gives how many it took.
Word printFormatted(Group& group, Site site, Word format, Word values);

}  // namespace kzig::sim::ptx
