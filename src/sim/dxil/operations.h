#pragma once

/// The operations of DXIL, which a shader calls as `dx.op.CLASS.OVERLOAD(i32 opcode, ...)`.

#include <array>
#include <span>
#include <string_view>

#include "sim/dxil/translator.h"

namespace kzig::sim::dxil {

/// A call whose operands have the types that its row gives. They are counted from after the opcode.
struct Call {
  Translator& translator;
  codegen::Builder& ir;
  IrValue source;
  /// Null if the operation has only one.
  IrType overload;

  IrValue sourceOperand(unsigned index) const { return LLVMGetOperand(source, index + 1); }
  IrValue operand(unsigned index) const { return translator.valueOf(sourceOperand(index)); }
  /// As arithmetic takes it.
  IrValue number(unsigned index) const { return translator.flushed(operand(index)); }
  /// Of an operand that must be a constant below `end`.
  uint32_t choice(unsigned index, uint64_t end) const;

  void give(IrValue result) const { translator.define(result); }
  void giveNumber(IrValue result) const { translator.define(translator.flushed(result)); }
};

/// Types have the specification's letters: `h`, `f` and `d` for floats, `1`, `8`, `w`, `i` and `l` for
/// integers. `T` is the overload, and `S` any struct, such as a handle.
struct Operation {
  uint32_t opcode;
  std::string_view className;
  std::string_view overloads;
  std::string_view parameters;
  void (*translate)(const Call& call);
  /// The N of the first shader model 6.N that has it.
  uint32_t minorModel = 0;
};

std::span<const Operation> arithmeticOperations();
std::span<const Operation> resourceOperations();
/// Those for an item's place, its group and its wave.
std::span<const Operation> groupOperations();

/// By the numbers of `AtomicBinOp`. `atomicrmw` has the same ones.
inline constexpr std::array kAtomicOperations = {
    LLVMAtomicRMWBinOpAdd,  LLVMAtomicRMWBinOpAnd,  LLVMAtomicRMWBinOpOr,
    LLVMAtomicRMWBinOpXor,  LLVMAtomicRMWBinOpMin,  LLVMAtomicRMWBinOpMax,
    LLVMAtomicRMWBinOpUMin, LLVMAtomicRMWBinOpUMax, LLVMAtomicRMWBinOpXchg};

/// Of every atomic update and fence on the host.
inline constexpr LLVMAtomicOrdering kOrdering = LLVMAtomicOrderingSequentiallyConsistent;

void translateCall(Translator& translator, IrValue source);

}  // namespace kzig::sim::dxil
