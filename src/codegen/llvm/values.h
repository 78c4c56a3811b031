#pragma once

/// Operands, temporaries, and moving values of any shape to and from memory.

#include <cstdint>

#include "codegen/llvm/frame.h"

namespace kzig::codegen {

Lowered valueOf(Frame& frame, air::Ref operand);
/// Of an operand of a scalar type.
IrValue scalarOf(Frame& frame, air::Ref operand);
/// What an operand of a pointer type points to.
Place pointeeOf(Frame& frame, air::Ref pointer);
/// Read-only memory that holds the operand, with its type's alignment.
Place memoryOf(Frame& frame, air::Ref operand);
IrValue genericPointer(Frame& frame, const Place& place);

/// Stack memory for the whole call.
Place temporary(Frame& frame, IrType content, uint32_t alignment);
/// The same, for a type with run-time bits. An `alignment` of 0 is the type's.
Place temporary(Frame& frame, Type type, uint32_t alignment = 0);

/// The memory of an `alloc`, or that in which to build the in-memory result of any other instruction. It is
/// apart from all operands but those that were built in it.
Place storageFor(Frame& frame, const air::Inst& inst);

/// Memory for a result of any shape to pass through.
Place resultMemory(Frame& frame, const air::Inst& inst);

/// For a type that travels in memory, this copies nothing.
Lowered read(Frame& frame, const Place& place, Type type);
/// `place` does not overlap the value.
void write(Frame& frame, const Place& place, const Lowered& value, Type type);
/// The same, but cheaper for constants and for values that are there already. What is undefined becomes 0xaa
/// if `isSafe`, and else stays as it was.
void writeOperand(Frame& frame, const Place& place, air::Ref operand, bool isSafe);
/// Writes `count` copies of the operand, one after the other.
void fill(Frame& frame, const Place& place, air::Ref element, IrValue count, bool isSafe);

enum class Overlap : uint8_t { none, possible };
void copyBytes(Frame& frame, const Place& to, const Place& from, IrValue size, Overlap overlap);

}  // namespace kzig::codegen
