#pragma once

/// The steps from which pointers to parts, elements and subranges are derived. None reads memory.

#include <initializer_list>

#include "sema/core/block.h"

namespace kzig::sema {

/// The block, with leave to emit. Comptime code may name and select from run-time values as long as nothing
/// depends on what they hold, as in `[self.bytes.len]u8` or `_ = global`.
Block atRuntime(Block block);

/// Emits, with that leave, an instruction that only selects from its operands.
air::Ref emitSelection(const Block& block, air::Op op, Type type, std::initializer_list<air::Ref> operands,
                       air::Detail detail = {});

/// A pointer to an unnamed copy of a value, with a written `alignment` unless that is 0.
Value constantPointer(Pool& pool, Value value, uint32_t alignment = 0);

/// The same address under another pointer type of its address space. Neither is a slice.
air::Ref repoint(const Block& block, air::Ref pointer, Type type);

/// A single-item pointer to `child` with the qualifiers, address space and alignment of `parent`.
PointerInfo pointerTo(Type child, const PointerInfo& parent);

/// A pointer to element `index` of a many-item or C pointer, a slice, or a pointer to an array, in the given
/// form. It has no sentinel, and as much of the written alignment as the offset leaves.
air::Ref advance(Block& block, const Operand& sequence, air::Ref index, PointerForm form);

/// The element type of one of those, or of an array or vector.
Type elementType(Type sequence);

/// A slice of known length, as a pointer to an array.
air::Ref arrayPointerOf(Block& block, Value slice);

/// The value that a run-time pointer is certain to point to, because it is the address of that value or of
/// a part of it. Nothing for any other pointer.
air::Ref heldValue(Block& block, air::Ref pointer);

/// Part `index` of a value or place, as `access` asks. It does not check that the part is the active one.
Result partOf(Block& block, Result whole, uint64_t index, zir::Access access, Location where);

/// An error if elements of this type cannot be read at an index that is known only at run time.
void checkRuntimeIndex(Block& block, Type element, const Operand& index);

}  // namespace kzig::sema
