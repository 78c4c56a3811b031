#pragma once

#include <cstdint>
#include <string_view>

#include "target/target.h"

namespace kzig::codegen {

/// The oldest version of PTX that has the text's instructions and special registers, such as 78 for 7.8. It
/// may be older than the chip.
uint32_t ptxVersionOfText(std::string_view text, const Target& target);

}  // namespace kzig::codegen
