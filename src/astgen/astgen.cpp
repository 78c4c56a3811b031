#include "astgen/astgen.h"

#include "astgen/lowering.h"
#include "support/bug.h"
#include "support/error_limit.h"

namespace kzig::astgen {

std::unique_ptr<zir::File> lower(const syntax::Tree& tree, NameTable& names,
                                 std::vector<Diagnostic>& diagnostics) {
  std::vector<Diagnostic> errors;
  auto file = std::make_unique<zir::File>();
  file->tree = &tree;
  Context cx(tree, names, *file, errors);
  try {
    if (tree.mode() == syntax::Mode::zon) {
      checkZon(cx);
    } else {
      file->root = file->arena.make(lowerRoot(cx));
    }
  } catch (const Abandon&) {
    invariant(!errors.empty(), "lowering stopped without an error");
  }
  limitErrors(errors);
  diagnostics.insert(diagnostics.end(), errors.begin(), errors.end());
  return errors.empty() ? std::move(file) : nullptr;
}

}  // namespace kzig::astgen
