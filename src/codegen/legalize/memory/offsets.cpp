#include "codegen/legalize/memory/offsets.h"

#include <bit>

#include "codegen/legalize/ir.h"

namespace kzig::codegen::legalize {
namespace {

/// How far into an expression to look. Operands may be shared, so the work can double with each level.
constexpr unsigned kDepth = 6;

bool hasConstantRight(IrValue value) { return LLVMIsAConstantInt(LLVMGetOperand(value, 1)) != nullptr; }

/// Whether the low 32 bits of the result depend only on those of the operands.
bool commutesWithTruncation(IrValue value, LLVMOpcode opcode) {
  switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return true;
    case LLVMShl: return hasConstantRight(value) && constantOperand(value, 1) < 32;
    default: return false;
  }
}

IrValue narrow(Builder& ir, IrValue value, unsigned depth) {
  IrType word = ir.intType(32);
  const std::optional<LLVMOpcode> opcode = opcodeOf(value);
  if (opcode && depth > 0 && bitsOf(LLVMTypeOf(value)) > 32) {
    if (*opcode == LLVMZExt || *opcode == LLVMSExt)
      return ir.resize(LLVMGetOperand(value, 0), word, *opcode == LLVMSExt);
    if (commutesWithTruncation(value, *opcode)) {
      IrValue left = narrow(ir, LLVMGetOperand(value, 0), depth - 1);
      return ir.binary(*opcode, left, narrow(ir, LLVMGetOperand(value, 1), depth - 1));
    }
  }
  return ir.resize(value, word, true);
}

/// Whether the form of `value` shows it to be a multiple of 2 to the `shift`.
bool isMultiple(IrValue value, unsigned shift, unsigned depth) {
  if (LLVMIsAConstantInt(value) != nullptr) return LLVMConstIntGetZExtValue(value) % (1U << shift) == 0;
  const std::optional<LLVMOpcode> opcode = opcodeOf(value);
  if (!opcode || depth == 0) return false;
  const auto holdsOf = [&](unsigned index) {
    return isMultiple(LLVMGetOperand(value, index), shift, depth - 1);
  };
  switch (*opcode) {
    case LLVMAdd: return holdsOf(0) && holdsOf(1);
    case LLVMMul: return holdsOf(1);
    case LLVMShl: return hasConstantRight(value) && constantOperand(value, 1) >= shift;
    default: return false;
  }
}

IrValue divide(Builder& ir, IrValue value, unsigned shift, unsigned depth) {
  const std::optional<LLVMOpcode> opcode = opcodeOf(value);
  if (depth > 0 && (opcode == LLVMAdd || opcode == LLVMMul || opcode == LLVMShl)) {
    IrValue left = LLVMGetOperand(value, 0);
    IrValue right = LLVMGetOperand(value, 1);
    if (opcode == LLVMAdd && (isMultiple(left, shift, depth) || isMultiple(right, shift, depth))) {
      IrValue quotient = divide(ir, left, shift, depth - 1);
      return addOffset(ir, quotient, divide(ir, right, shift, depth - 1));
    }
    if (opcode == LLVMMul && isMultiple(value, shift, depth))
      return ir.binary(LLVMMul, left, divide(ir, right, shift, depth - 1));
    if (opcode == LLVMShl && isMultiple(value, shift, depth))
      return ir.binary(LLVMShl, left, constantOperand(value, 1) - shift);
  }
  return ir.binary(LLVMAShr, value, shift);
}

}  // namespace

IrValue addOffset(Builder& ir, IrValue base, IrValue offset) {
  if (LLVMIsAConstantInt(offset) == nullptr) return ir.binary(LLVMAdd, base, offset);
  if (LLVMIsNull(offset) != 0) return base;
  if (opcodeOf(base) != LLVMAdd || !hasConstantRight(base)) return ir.binary(LLVMAdd, base, offset);
  return addOffset(ir, LLVMGetOperand(base, 0), ir.binary(LLVMAdd, LLVMGetOperand(base, 1), offset));
}

IrValue narrowIndex(Builder& ir, IrValue index) { return narrow(ir, index, kDepth); }

IrValue cellIndex(Builder& ir, IrValue offset, uint32_t cellBytes) {
  return divide(ir, offset, std::countr_zero(cellBytes), kDepth);
}

}  // namespace kzig::codegen::legalize
