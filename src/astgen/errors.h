#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/diagnostic.h"
#include "syntax/tree.h"

namespace kzig::astgen {

/// Thrown once an error is recorded that leaves nothing to lower. Caught at the enclosing declaration.
struct Abandon {};

/// Records errors. A `Where` is a token, a node or a span.
class Errors {
 public:
  Errors(const syntax::Tree& tree, std::vector<Diagnostic>& diagnostics)
      : tree_(tree), diagnostics_(diagnostics) {}

  /// Lowering goes on afterwards, unless `raise` follows.
  template <typename Where>
  Errors& report(Where where, std::string message) {
    return add(spanOf(where), std::move(message));
  }

  /// Adds to the last error.
  template <typename Where>
  Errors& note(Where where, std::string message) {
    return addNote(spanOf(where), std::move(message));
  }

  [[noreturn]] static void raise() { throw Abandon{}; }

  template <typename Where>
  [[noreturn]] void fail(Where where, std::string message) {
    report(where, std::move(message)).raise();
  }

 private:
  static SourceSpan spanOf(SourceSpan span) { return span; }
  SourceSpan spanOf(syntax::Token token) const { return tree_.span(token); }
  SourceSpan spanOf(syntax::Node node) const { return tree_.span(node); }

  Errors& add(SourceSpan where, std::string message);
  Errors& addNote(SourceSpan where, std::string message);

  const syntax::Tree& tree_;
  std::vector<Diagnostic>& diagnostics_;
};

}  // namespace kzig::astgen
