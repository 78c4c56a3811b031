#pragma once

#include "codegen/ir/builder.h"

namespace kzig::codegen {

/// Replaces an instruction that LLVM's fast selector for x86-64 does not know with some that it does, if
/// there are any. The slow selector takes as long for one instruction as the fast one for fifty, and if that
/// one is no call, it also takes all that come before it in its block.
void spellPlainly(Builder& ir, IrValue instruction);

}  // namespace kzig::codegen
