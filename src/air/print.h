#pragma once

#include <string>

#include "air/air.h"
#include "air/liveness.h"

namespace kzig::air {

/// One line for each instruction, numbered in order, such as `%2 = add(%0!, @as(u32, 1)) : u32`. A `!` marks
/// an unused result, an operand's last use, and the values that die on entry to a body.
std::string print(const Code& code, const Liveness& liveness);

/// The same with no marks, for code that may be malformed. `pointedAt` gets an arrow.
std::string print(const Code& code, const Inst* pointedAt = nullptr);

}  // namespace kzig::air
