#pragma once

/// What the targets that take Zig source share.

#include <span>

#include "support/diagnostic.h"
#include "target.h"

namespace kzig::fuzz {

/// Makes `stackIsLow` true a few megabytes below the caller. Endless recursion then ends quickly, and the
/// sanitizer never sees a switch of stacks.
void limitStack();

/// Checks that each message points into its file, and renders it.
void checkDiagnostics(std::span<const Diagnostic> diagnostics);

}  // namespace kzig::fuzz
