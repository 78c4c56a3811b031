#pragma once

#include <string_view>

#include "sema/core/block.h"

namespace kzig::sema {

/// The struct that a module's root file is.
Type moduleType(Block& block, const struct Module& module, Location where);

/// The value of a parsed ZON file, of `type`. If that is unknown, the file's own shape decides.
Value lowerZon(Block& block, const syntax::Tree& tree, Type type, Location where);

}  // namespace kzig::sema
