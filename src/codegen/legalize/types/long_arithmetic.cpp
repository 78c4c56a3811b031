/// Arithmetic that takes a loop over the bits of an operand, highest first.

#include "codegen/legalize/ir.h"
#include "codegen/legalize/types/types.h"

namespace kzig::codegen::legalize {
namespace {

/// Written out, a product takes code that grows with the square of its width.
constexpr unsigned kWidestPlainProduct = 512;

class Variable {
 public:
  Variable(Builder& ir, IrValue initial)
      : ir_(ir),
        type_(LLVMTypeOf(initial)),
        place_{addSlot(LLVMGetBasicBlockParent(ir.currentBlock()), type_)} {
    set(initial);
  }

  IrValue get() const { return ir_.load(type_, place_); }
  void set(IrValue value) const { ir_.store(value, place_); }

 private:
  Builder& ir_;
  IrType type_;
  Place place_;
};

IrValue topBit(Builder& ir, IrValue value) { return ir.compare(LLVMIntSLT, value, 0); }

IrValue shiftIn(Builder& ir, IrValue value, IrValue bit) {
  return ir.binary(LLVMOr, ir.binary(LLVMShl, value, 1), ir.resize(bit, LLVMTypeOf(value)));
}

IrValue negateIf(Builder& ir, IrValue condition, IrValue value) {
  return ir.select(condition, LLVMBuildNeg(ir.get(), value, ""), value);
}

IrValue multiply(Builder& ir, IrValue a, IrValue b) {
  IrValue zero = LLVMConstNull(LLVMTypeOf(a));
  const Variable product(ir, zero);
  const Variable factor(ir, b);
  ir.countedLoop(ir.i32(bitsOf(LLVMTypeOf(a))), [&](IrValue /*index*/) {
    IrValue addend = ir.select(topBit(ir, factor.get()), a, zero);
    product.set(ir.binary(LLVMAdd, ir.binary(LLVMShl, product.get(), 1), addend));
    factor.set(ir.binary(LLVMShl, factor.get(), 1));
  });
  return product.get();
}

IrValue divideUnsigned(Builder& ir, IrValue a, IrValue b, bool wantsRemainder) {
  // The quotient's bits come in at the bottom as the dividend's leave at the top. The remainder is at most
  // the part of the dividend that has left, so it cannot overflow.
  const Variable quotient(ir, a);
  const Variable remainder(ir, LLVMConstNull(LLVMTypeOf(a)));
  ir.countedLoop(ir.i32(bitsOf(LLVMTypeOf(a))), [&](IrValue /*index*/) {
    IrValue rest = quotient.get();
    IrValue bit = topBit(ir, rest);
    IrValue candidate = shiftIn(ir, remainder.get(), bit);
    IrValue fits = ir.compare(LLVMIntUGE, candidate, b);
    remainder.set(ir.select(fits, ir.binary(LLVMSub, candidate, b), candidate));
    quotient.set(shiftIn(ir, rest, fits));
  });
  return wantsRemainder ? remainder.get() : quotient.get();
}

IrValue divideSigned(Builder& ir, IrValue a, IrValue b, bool wantsRemainder) {
  IrValue isANegative = topBit(ir, a);
  IrValue isBNegative = topBit(ir, b);
  IrValue dividend = negateIf(ir, isANegative, a);
  IrValue magnitude = divideUnsigned(ir, dividend, negateIf(ir, isBNegative, b), wantsRemainder);
  return negateIf(ir, wantsRemainder ? isANegative : ir.binary(LLVMXor, isANegative, isBNegative), magnitude);
}

}  // namespace

void expandLongArithmetic(IrValue function) {
  Builder ir(LLVMGetGlobalParent(function));
  for (IrValue instruction : instructionsOf(function)) {
    if (!isInteger(LLVMTypeOf(instruction))) continue;
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    const bool isSigned = opcode == LLVMSDiv || opcode == LLVMSRem;
    const bool isDivision = isSigned || opcode == LLVMUDiv || opcode == LLVMURem;
    const unsigned bits = bitsOf(LLVMTypeOf(instruction));
    if (isDivision ? bits <= kWordBits : opcode != LLVMMul || bits <= kWidestPlainProduct) continue;

    splitBefore(ir, instruction);
    IrValue a = LLVMGetOperand(instruction, 0);
    IrValue b = LLVMGetOperand(instruction, 1);
    const auto divide = isSigned ? divideSigned : divideUnsigned;
    IrValue result =
        isDivision ? divide(ir, a, b, opcode == LLVMURem || opcode == LLVMSRem) : multiply(ir, a, b);
    ir.jump(LLVMGetInstructionParent(instruction));
    replaceAndErase(instruction, result);
  }
}

}  // namespace kzig::codegen::legalize
