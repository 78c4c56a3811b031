#pragma once

#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/memory/regions.h"

namespace kzig::codegen::legalize {

struct Location {
  const Region* region;
  /// A pointer in the device's memory, and an `i32` offset in other regions.
  IrValue address;
  /// Whether the device's memory may be accessed in bytes and halves, which is optional on Vulkan.
  bool allowsNarrow = false;
};

/// Does an access of any alignment and operation with those that the region has, which are of whole cells.
/// The rest of a cell is never disturbed, even while other items write it. Gives the old value; null for a
/// store.
///
/// The builder must be before an instruction, and is left there, perhaps in another block.
IrValue emitInCells(Builder& ir, const Access& access, const Location& location, IrValue before);

}  // namespace kzig::codegen::legalize
