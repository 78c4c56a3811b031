#pragma once

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

/// Whether some items of a group may reach a wave operation that others pass by. Items that trap do not
/// count. In doubt, the answer is yes.
bool hasDivergentWaveOperation(IrValue kernel);

/// How many blocks have a barrier or wave operation that some path through the kernel avoids.
size_t countConditionalMeetings(IrValue kernel);

}  // namespace kzig::codegen::legalize
