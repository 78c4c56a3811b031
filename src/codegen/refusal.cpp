#include "codegen/refusal.h"

namespace kzig::codegen {

Diagnostic diagnosticAt(const air::Origin& origin, std::string message) {
  Diagnostic error = {origin.location.span(), std::move(message)};
  for (const air::InlineCall* call = origin.inlinedBy; call != nullptr; call = call->site.inlinedBy) {
    error.notes.push_back({call->site.location.span(), "called inline here"});
  }
  return error;
}

void failAt(syntax::Location location, std::string message) {
  throw Failure({diagnosticAt({location}, std::move(message))});
}

void rethrowAt(const air::Origin& origin, const Failure& failure) {
  throw failure.isBare() ? Failure({diagnosticAt(origin, failure.what())}) : failure;
}

}  // namespace kzig::codegen
