#pragma once

#include <memory>
#include <vector>

#include "support/diagnostic.h"
#include "support/name.h"
#include "syntax/tree.h"
#include "zir/zir.h"

namespace kzig::astgen {

/// Lowers a whole file and checks every rule that needs no types. Returns null, and adds to `diagnostics`, if
/// one is broken. `tree` and `names` must outlive the result.
///
/// A ZON file is only checked: the result has no `root`.
std::unique_ptr<zir::File> lower(const syntax::Tree& tree, NameTable& names,
                                 std::vector<Diagnostic>& diagnostics);

}  // namespace kzig::astgen
