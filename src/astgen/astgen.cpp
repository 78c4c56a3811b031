#include "astgen/astgen.h"

#include "astgen/lowering.h"

namespace kzig::astgen {

std::unique_ptr<zir::File> lower(const syntax::Tree& tree, NameTable& names,
                                 std::vector<Diagnostic>& diagnostics) {
  const size_t earlierErrors = diagnostics.size();
  auto file = std::make_unique<zir::File>();
  file->tree = &tree;
  Context cx(tree, names, *file, diagnostics);
  try {
    if (tree.mode() == syntax::Mode::zon) {
      checkZon(cx);
    } else {
      file->root = file->arena.make(lowerRoot(cx));
    }
  } catch (const Abandon&) {
    return nullptr;
  }
  return diagnostics.size() == earlierErrors ? std::move(file) : nullptr;
}

}  // namespace kzig::astgen
