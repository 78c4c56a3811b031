// Any tree must give either ZIR that can be printed or an error.

#include "astgen/astgen.h"

#include "source.h"
#include "support/bug.h"

using namespace kzig;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz::limitStack();
  const SourceFile source("input", fuzz::toText(data, size));
  for (const syntax::Mode mode : {syntax::Mode::zig, syntax::Mode::zon}) {
    std::vector<Diagnostic> errors;
    const auto tree = syntax::parse(source, mode, errors);
    if (tree == nullptr) continue;
    NameTable names;
    const auto file = astgen::lower(*tree, names, errors);
    invariant((file != nullptr) == errors.empty(), "lowering gave both ZIR and errors, or neither");
    fuzz::checkDiagnostics(errors);
    if (file != nullptr && mode == syntax::Mode::zig) zir::print(*file);
  }
  return 0;
}
