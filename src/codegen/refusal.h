#pragma once

#include <stdexcept>
#include <string>

#include "air/air.h"
#include "support/diagnostic.h"

namespace kzig::codegen {

/// Something that the target cannot do. Whoever catches it knows which source line asked for it.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An error at `origin`, with a note for each inline call that leads there.
Diagnostic diagnosticAt(const air::Origin& origin, std::string message);

/// Throws a `Failure`.
[[noreturn]] void failAt(syntax::Location location, std::string message);

}  // namespace kzig::codegen
