#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "codegen/ir/builder.h"

namespace kzig::codegen::legalize {

/// A load, store or atomic instruction, apart from its address.
struct Access {
  enum class Kind : uint8_t { load, store, update, compare_exchange };

  Kind kind = Kind::load;
  IrType type = nullptr;
  uint32_t alignment = 1;
  /// What is stored, or combined with the old value.
  IrValue value = nullptr;
  IrValue expected = nullptr;
  LLVMAtomicRMWBinOp operation = LLVMAtomicRMWBinOpXchg;
  LLVMAtomicOrdering order = LLVMAtomicOrderingNotAtomic;
  /// LLVM's id of a sync scope.
  unsigned scope = 0;
  bool isVolatile = false;

  bool isAtomic() const { return order != LLVMAtomicOrderingNotAtomic; }
};

/// Nothing for other instructions.
std::optional<Access> accessOf(IrValue instruction);
IrValue pointerOperandOf(IrValue access);

/// Gives the old value; null for a store.
IrValue emit(Builder& ir, const Access& access, IrValue pointer);

/// Erases the instruction of an access, whose users get `old` instead. The builder must be just before it.
void replaceAccess(Builder& ir, IrValue instruction, IrValue old);

/// LLVM's ids of the two scopes that SPIR-V is given.
unsigned groupScope(LLVMContextRef context);
unsigned deviceScope(LLVMContextRef context);

/// Stores a number in a `u32` of the block of globals, which is defined if need be.
void reportToHost(Builder& ir, std::string_view symbol, uint32_t number);

}  // namespace kzig::codegen::legalize
