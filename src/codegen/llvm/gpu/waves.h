#pragma once

/// What the reductions and scans of all GPUs are built from. Values are integers or floats of 32 or 64 bits.

#include <vector>

#include "air/air.h"
#include "codegen/ir/builder.h"

namespace kzig::codegen {

/// The lane that a shuffle reads; past the wave's end if there is none.
IrValue sourceLane(Builder& ir, air::LaneChoice choice, IrValue lane, IrValue operand);

/// The operation of a `wave_reduce` or `wave_scan`.
IrValue combineLanes(Builder& ir, const air::Inst& inst, IrValue a, IrValue b);

/// The value of `type` that leaves any other as it is under that operation.
IrValue identityOf(const air::Inst& inst, IrType type);

/// The `i32`s of a value, lowest first, which is how it crosses between lanes.
std::vector<IrValue> splitWords(Builder& ir, IrValue value);
IrValue joinWords(Builder& ir, std::span<const IrValue> words, IrType type);

/// Applies `move` to each word of the value.
template <typename Move>
IrValue mapWords(Builder& ir, IrValue value, Move move) {
  std::vector<IrValue> words = splitWords(ir, value);
  for (IrValue& word : words) word = move(word);
  return joinWords(ir, words, LLVMTypeOf(value));
}

}  // namespace kzig::codegen
