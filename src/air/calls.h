#pragma once

#include "air/program.h"

namespace kzig::air {

/// What the first operand of a `call` names; null unless that is comptime-known.
const Function* knownCallee(Ref callee);

/// False only if no function can come to call itself. A call through a pointer counts as one that can.
bool mayRecur(const Program& program);

}  // namespace kzig::air
