#pragma once

/// What a target cannot do is thrown as a bare `Failure`. A caller that knows which line asked for it adds
/// that.

#include <string>

#include "air/air.h"
#include "support/diagnostic.h"
#include "support/failure.h"

namespace kzig::codegen {

/// An error at `origin`, with a note for each inline call that leads there.
Diagnostic diagnosticAt(const air::Origin& origin, std::string message);

/// Throws a `Failure`.
[[noreturn]] void failAt(syntax::Location location, std::string message);

/// Throws the failure again, at `origin` if it is bare.
[[noreturn]] void rethrowAt(const air::Origin& origin, const Failure& failure);

}  // namespace kzig::codegen
