#pragma once

#include <cstddef>
#include <vector>

#include "support/diagnostic.h"

namespace kzig {

/// The most errors that are reported, and the most notes on one.
inline constexpr size_t kMaxErrors = 1000;

/// Drops the errors, in order of position, and the notes past that limit, and says so in place of the first
/// of them.
void limitErrors(std::vector<Diagnostic>& errors);

}  // namespace kzig
