#pragma once

#include <string>

#include "reference/page.h"

namespace kzig::reference {

/// Reads the sources in `folder`, or those that kzig was built with if that is empty. Adds what the compiler
/// knows better: the signatures of `gpu`, which lies in `modules`, and where a builtin may stand.
///
/// Throws a `Failure` unless the entries are exactly the builtins and the public names of `gpu`, and each
/// has all its parts.
Page readSources(const std::string& folder, const std::string& modules);

/// The page as it was last generated, with the output of its examples.
Page readFinishedPage();

}  // namespace kzig::reference
