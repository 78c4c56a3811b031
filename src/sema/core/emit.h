#pragma once

#include <initializer_list>
#include <span>

#include "sema/core/block.h"

namespace kzig::sema {

/// Appends an instruction at the current source position, and lays out the types of its result and operands.
/// It is an error at compile time, for a comptime-only result, and for an operand that reaches a comptime
/// variable. If the result's type has only one value, gives that value.
air::Ref emit(Block& block, air::Op op, Type type, std::span<const air::Ref> operands,
              air::Detail detail = {}, std::span<const air::Body> bodies = {});

inline air::Ref emit(Block& block, air::Op op, Type type, std::initializer_list<air::Ref> operands = {},
                     air::Detail detail = {}, std::span<const air::Body> bodies = {}) {
  return emit(block, op, type, std::span(operands.begin(), operands.size()), detail, bodies);
}

/// Appends a `noreturn` instruction, and gives the exit.
Result emitExit(Block& block, air::Op op, std::initializer_list<air::Ref> operands = {},
                air::Detail detail = {}, std::span<const air::Body> bodies = {});

/// An instruction that is in no body yet, for one that others must name before it is complete.
air::Inst* createInst(const Block& block, air::Op op, Type type, std::span<const air::Ref> operands = {});

/// Whether the chip's approximations will do here. The routines of lib/runtime stay exact under
/// `-fapprox-math`.
bool approximates(const Block& block);

/// Whether the program gets debug information, so that naming values is worth while.
bool keepsDebugInfo(const Block& block);

/// An error if a known value that is about to be used at run time reaches a comptime variable.
void checkRuntimeValue(const Block& block, const Operand& operand);

}  // namespace kzig::sema
