#pragma once

/// What constants and address arithmetic come to, as numbers and bytes.

#include <llvm-c/Target.h>

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "codegen/ir/builder.h"

namespace kzig::codegen {

/// The bytes that a `getelementptr` adds: `fixed`, and each index times its stride.
struct Displacement {
  struct Term {
    IrValue index;
    uint64_t stride;
  };
  uint64_t fixed = 0;
  std::vector<Term> terms;
};

Displacement displacementOf(LLVMTargetDataRef layout, IrValue gep);

/// The globals whose addresses a constant holds, some perhaps twice.
std::vector<IrValue> globalsIn(IrValue constant);

using GlobalAddresses = std::unordered_map<IrValue, uint64_t>;

/// The bits of a constant pointer, float or integer of up to 64 bits. What is undefined is zero.
uint64_t evaluate(LLVMTargetDataRef layout, IrValue constant, const GlobalAddresses& addresses);

/// Writes a constant of any type at the start of `bytes`, which must be zeros.
void writeConstant(LLVMTargetDataRef layout, IrValue constant, const GlobalAddresses& addresses,
                   std::span<char> bytes);

}  // namespace kzig::codegen
