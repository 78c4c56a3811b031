#pragma once

/// Reads a call of inline assembly, on any target.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/emitter.h"

namespace kzig::sim {

std::string_view assemblyTemplateOf(IrValue call);
/// One for each operand, outputs first. The clobbers are left out.
std::vector<std::string_view> operandConstraintsOf(IrValue call);

/// The number that the text starts with, as a constraint does that ties an input to an output.
std::optional<size_t> numberIn(std::string_view text);

/// The text that the code generator would print. `uniqueNumber` is for labels.
std::string fillTemplate(std::string_view rest, std::span<const std::string_view> operands,
                         size_t uniqueNumber);

}  // namespace kzig::sim
