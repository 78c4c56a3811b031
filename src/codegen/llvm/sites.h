#pragma once

/// A GPU has no stack to walk, so a panic inside a library learns the user's line from a hidden parameter.
/// The optimiser removes it wherever no panic reads it.

#include "codegen/llvm/frame.h"

namespace kzig::codegen {

/// Whether the location lies outside the libraries.
bool isUsers(const Unit& unit, syntax::Location location);

/// The `user_site` of the instruction being lowered.
IrValue userSite(Frame& frame);

/// The hidden argument for a call of `callee`, which is null if the call is indirect.
IrValue siteForCall(Frame& frame, const Function* callee);

/// Numbers a new site.
IrValue addSite(Unit& unit, syntax::Location location);

}  // namespace kzig::codegen
