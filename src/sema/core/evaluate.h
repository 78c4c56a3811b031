#pragma once

/// The walker, and the ways in which a handler gets at its operands.

#include <string>
#include <string_view>

#include "sema/core/block.h"

namespace kzig::sema {

/// Analyses a body of the current frame. Gives its value, or an exit.
Result walk(Block& block, const zir::Body& body);

/// Makes the current instruction an exit, from any depth within its handler. The AIR has just ended in a
/// `noreturn` instruction.
[[noreturn]] void leave();

Value constantOf(const Block& block, zir::Ref constant);

/// The value or place that an earlier instruction gave.
inline Result resultOf(const Block& block, zir::Ref ref) {
  return ref.isConstant() ? Result(constantOf(block, ref)) : block.frame->slots[ref.index()];
}

/// A value operand, which is the given piece of the current instruction's node.
inline Operand operandOf(const Block& block, zir::Ref ref, Piece piece = Piece::whole, size_t index = 0) {
  return {resultOf(block, ref).ref(), block.here(piece, index)};
}

/// An operand that ZIR guarantees to be a type. An absent one is the unknown type.
inline Type typeOperand(const Block& block, zir::Ref ref) {
  return ref ? resultOf(block, ref).ref().value().asType() : block.pool.unknownType;
}

/// Fills a placeholder, unless `slot` is none.
inline void setSlot(const Block& block, zir::Ref slot, Result result) {
  if (slot) block.frame->slots[slot.index()] = result;
}

/// Hands something to the bodies of the current instruction.
inline void setOwnSlot(const Block& block, Result result) {
  block.frame->slots[block.frame->current - block.frame->insts] = result;
}

// The rest evaluate a body that is an operand of the current instruction, with a result type in that
// instruction's own slot. If control leaves the body, as in `f(x orelse return)`, they do not return, and the
// instruction is an exit.

/// With no result type, or with `hint` as a result type that the value need not have.
Operand evaluate(Block& block, const zir::Body& body, Type hint = {});

/// Coerced to `type`.
Operand evaluateAs(Block& block, const zir::Body& body, Type type);

/// At compile time, and coerced to `type` unless that is unknown. It may be undefined.
/// `reason` is the note if it is not comptime-known, such as "array length must be comptime-known".
Value evaluateComptime(Block& block, const zir::Body& body, Type type, std::string_view reason);

/// The same, where `undefined` is an error.
Value evaluateDefined(Block& block, const zir::Body& body, Type type, std::string_view reason);

Type evaluateType(Block& block, const zir::Body& body);
/// As a `[]const u8`.
std::string evaluateString(Block& block, const zir::Body& body, std::string_view reason);
/// A power of two; 0 if the body is absent.
uint32_t evaluateAlignment(Block& block, const zir::Body& body);
/// Checks a number that is meant as an alignment.
uint32_t checkAlignment(const Block& block, uint64_t alignment, Location where);

/// The type that a cast builtin gives: its result type without the optionals and error unions around it.
/// An error that names the current builtin if it is unknown.
Type castResultType(const Block& block, zir::Ref resultType);

/// Counts one call or turn of a loop against the evaluation quota.
void countBranch(const Block& block, Location where);

}  // namespace kzig::sema
