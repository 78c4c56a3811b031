#pragma once

/// Arithmetic on the 32-bit offsets into arrays. It undoes the source's scaling and widening where it can, so
/// that `tile[i]` is indexed with `i` itself.

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

/// A sum that wraps. A constant is merged with one that `base` has added, and zero takes no instruction.
IrValue addOffset(Builder& ir, IrValue base, IrValue offset);

/// An index of any width as an `i32`. A narrower one is signed, as `getelementptr` takes it.
IrValue narrowIndex(Builder& ir, IrValue index);

/// The number of the cell that holds the byte at `offset`. `cellBytes` is a power of two.
IrValue cellIndex(Builder& ir, IrValue offset, uint32_t cellBytes);

}  // namespace kzig::codegen::legalize
