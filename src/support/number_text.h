#pragma once

/// Numbers as a user gives them on a command line: Zig's literals, with an optional sign.

#include <optional>
#include <string_view>

#include "support/big_int.h"
#include "support/float.h"

namespace kzig {

/// In decimal, or after `0x`, `0o` or `0b`. Underscores are ignored.
std::optional<BigInt> parseInteger(std::string_view text);

/// In decimal or after `0x`; or `inf` or `nan`. None for a number that is too large for the format.
std::optional<Float> parseFloat(std::string_view text, FloatFormat format);

/// Whether that is why `parseFloat` gives none.
bool isTooLarge(std::string_view text, FloatFormat format);

}  // namespace kzig
