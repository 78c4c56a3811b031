#pragma once

/// The parts of the parser that read numbers, operands and variables.

#include "sim/ptx/syntax.h"
#include "sim/ptx/tokens.h"

namespace kzig::sim::ptx {

/// A constant expression.
uint64_t parseInteger(Tokens& tokens);
/// The same, or a float.
Operand parseNumber(Tokens& tokens);
/// Any `+ N` or `- N` after a name.
uint64_t parseOffset(Tokens& tokens);
/// In a call, parentheses hold a list and not an expression.
Operand parseOperand(Tokens& tokens, bool isInCall);

/// The bits of a number as a lane of this type; none if a float cannot be that.
std::optional<uint64_t> bitsOfNumber(const Operand& number, const Type& type);

/// From the state space to the first name, which the result lacks.
Variable parseVariableType(Tokens& tokens);
/// The name, and any dimensions and initial value, of a variable that starts as the result of the above.
Variable parseDeclarator(Tokens& tokens, Variable variable);

}  // namespace kzig::sim::ptx
