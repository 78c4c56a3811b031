#pragma once

/// Vector ALU instructions. The encodings differ only in how operands reach a formula and how its results are
/// written, so each becomes one or two `Step`s: two for VOPD, and for the halves of a packed instruction.

#include <optional>

#include "sim/gcn/instruction.h"
#include "sim/gcn/step.h"

namespace kzig::sim::gcn {

// ---- vector_encodings.cpp

InstructionPointer decodeVector(Statement& statement, const Formula& formula);

// ---- vector_unit.cpp

InstructionPointer makeVectorInstruction(const Step& first, const std::optional<Step>& second = {});
/// Adds the step of `second` to `first`. Throws `NotCovered` unless each is a single step.
void issueTogether(Instruction& first, const Instruction& second);

}  // namespace kzig::sim::gcn
