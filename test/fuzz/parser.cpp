// Any bytes, read as Zig or as ZON, must give either a tree or an error.

#include "source.h"
#include "support/bug.h"
#include "syntax/tree.h"

using namespace kzig;

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  fuzz::limitStack();
  const SourceFile source("input", fuzz::toText(data, size));
  for (const syntax::Mode mode : {syntax::Mode::zig, syntax::Mode::zon}) {
    std::vector<Diagnostic> errors;
    const auto tree = syntax::parse(source, mode, errors);
    invariant((tree != nullptr) == errors.empty(), "parsing gave both a tree and errors, or neither");
    fuzz::checkDiagnostics(errors);
  }
  return 0;
}
