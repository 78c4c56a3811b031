#pragma once

/// Steps that passes over finished IR share.

#include <functional>
#include <initializer_list>
#include <string_view>

#include "codegen/ir/walk.h"

namespace kzig::codegen {

/// An operand that is known to be a constant integer.
uint64_t constantOperand(IrValue user, unsigned index);
/// Whether `value` is a call of the function `name`, or of one named so up to a dot.
bool isCallOf(IrValue value, std::string_view name);
/// The bits of an integer, a float or a pointer of 64 bits.
unsigned bitsOf(IrType type);
inline unsigned bytesOf(IrType type) { return (bitsOf(type) + 7) / 8; }
/// The same, or of all the lanes of a vector of them.
unsigned totalBits(IrType type);
/// Loads an integer of this many bits in the same way and from the same place as `load`, which stays.
IrValue reloadAsInteger(Builder& ir, IrValue load, unsigned bits);

bool isKernel(IrValue function);
bool hasAttribute(IrValue function, std::string_view name);
/// What a call, such as one of `memcpy`, promises of a pointer that it passes.
uint32_t alignmentOfArgument(IrValue call, unsigned index);
/// The pointer from which `pointer` is made by offsets and by casts of its address space.
IrValue underlyingObject(IrValue pointer);
/// The position of the address among the operands of a load, a store or an atomic update.
unsigned addressOperandOf(IrValue access);

/// Calls the function `name`, declaring it if need be.
IrValue callByName(Builder& ir, std::string_view name, IrType result,
                   std::initializer_list<IrValue> arguments);
/// `getelementptr i8`, with no promise of bounds.
IrValue addBytes(Builder& ir, IrValue pointer, IrValue bytes);
/// An `alloca` in the function's first block.
IrValue addSlot(IrValue function, IrType type);
IrValue readSlot(Builder& ir, IrValue slot);
/// Changes no phi.
void redirect(IrValue terminator, IrBlock from, IrBlock to);
/// Moves what precedes `instruction` into a new block, which takes over the edges into the old one and has no
/// terminator yet. The builder goes on at the new block's end.
IrBlock splitBefore(Builder& ir, IrValue instruction);

/// Replaces `instruction` with a branch on `condition`. The two functions emit what stands for it on each
/// side, and give its value if it has one.
void replaceWithBranch(Builder& ir, IrValue instruction, IrValue condition,
                       const std::function<IrValue()>& emitIfTrue,
                       const std::function<IrValue()>& emitIfFalse);

void replaceOperand(IrValue user, IrValue from, IrValue to);
/// Has each instruction that uses `value` take what `produce()` emits just before it.
void replaceEachUse(Builder& ir, IrValue value, const std::function<IrValue()>& produce);

/// Emits a copy of the instruction.
IrValue emitCopy(Builder& ir, IrValue instruction);

}  // namespace kzig::codegen
