#pragma once

/// The steps of `legalizeTypes`, in order. Each takes a function whose blocks can all be reached, and may
/// make work for those that follow it.

#include <string>

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

/// The widest integer that SPIR-V has.
inline constexpr unsigned kWordBits = 64;

/// Vectors, structs and arrays become their scalars. A call or `cmpxchg` may still give a struct, which only
/// `extractvalue` uses.
void splitComposites(IrValue function);

/// `memcpy`, `memmove` and `memset` become loads and stores.
void expandBulkMemory(IrValue function);

/// Replaces the intrinsics that `legal.h` does not list, or throws a `Failure`. The `extractvalue`s of
/// their results are left unused.
void expandIntrinsics(IrValue function);

/// Divisions of more than a word, and very long multiplications, become loops. Their variables are `alloca`s.
void expandLongArithmetic(IrValue function);

/// Integers of more than a word become words.
void splitWideIntegers(IrValue function);

/// Loads and stores of integers become ones of 8, 16, 32 or 64 bits, which touch the same bytes.
void splitOddAccesses(IrValue function);

// ---- What the steps share

/// The memory of a load or a store.
Place placeOf(IrValue access);
/// The bits of `value` from `start` on, as many as `type` has.
IrValue bitField(Builder& ir, IrValue value, unsigned start, IrType type);
/// One integer of several, with the first lowest.
IrValue joinBits(Builder& ir, std::span<const IrValue> pieces);
/// Throws a `Failure`, for the function that the builder is in.
[[noreturn]] void refuse(const Builder& ir, const std::string& what);

}  // namespace kzig::codegen::legalize
