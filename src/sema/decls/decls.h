#pragma once

/// Declarations, each analysed when something first needs it.

#include <vector>

#include "sema/core/block.h"

namespace kzig::sema {

struct Decl;

/// A declaration of any type that can have some; null if there is none. It need not be visible.
Decl* findDecl(const Block& block, Type container, Name name);

bool isPublic(const Decl& decl);
Location locationOf(const Decl& decl);

/// The declaration's value or place, as `access` asks. An error if the current file cannot see it.
Result useDecl(Block& block, Decl& decl, zir::Access access, Location where);

/// In source order.
std::vector<Name> publicDeclNames(const Block& block, Type container);

/// The initial value of a global that is not extern, which is evaluated now if need be.
Value initialValueOf(Block& block, Global& global, Location where);

/// A `*const fn` to a function. Taking it has the function's body analysed.
Value addressOfFunction(Block& block, Value function, Location where);

}  // namespace kzig::sema
