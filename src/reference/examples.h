#pragma once

#include <cstdint>

#include "reference/page.h"

namespace kzig::reference {

/// Carries out each command of the page, on up to `jobs` threads, and puts what it printed in its place.
/// Throws a `Failure` if one fails that should succeed, or the reverse.
void runExamples(Page& page, uint32_t jobs);

}  // namespace kzig::reference
