/// LLVM's own instructions, in the forms that Microsoft's compiler gives them.

#include "codegen/dxil/kernel.h"
#include "codegen/legalize/ir.h"
#include "support/bug.h"
#include "support/lookup.h"

namespace kzig::codegen::dxil {
namespace {

using namespace llvm::bitc;

constexpr uint32_t kSignBit = 1U << 31U;

/// Arithmetic would flush a subnormal number, and need not keep the sign of a NaN.
Value changeSignBit(Kernel& kernel, Value number, BinaryOpcodes operation, uint32_t mask) {
  std::vector<Value> words = kernel.code.split(number);
  words.back() = kernel.code.binary(operation, words.back(), mask);
  return kernel.code.join(words, number.type);
}

Value negateFloat(Kernel& kernel, IrValue instruction) {
  const Value number = kernel.operand(instruction, 0);
  if (precisionOf(instruction) == Precision::precise)
    return changeSignBit(kernel, number, BINOP_XOR, kSignBit);
  const Value negativeZero =
      kernel.module.number(number.type, uint64_t{1} << (bitsOf(LLVMTypeOf(instruction)) - 1));
  return kernel.code.binary(BINOP_SUB, negativeZero, number, Precision::fast);
}

/// A distance that is too great gives poison, which legal IR no longer freezes. Hardware masks for nothing.
Value shiftDistance(Kernel& kernel, IrValue shift) {
  IrValue distance = LLVMGetOperand(shift, 1);
  const uint64_t greatest = bitsOf(LLVMTypeOf(shift)) - 1;
  if (LLVMIsAConstantInt(distance) != nullptr)
    return kernel.module.number(kernel.typeOf(shift), LLVMConstIntGetZExtValue(distance) & greatest);
  const bool isMasked = opcodeOf(distance) == LLVMAnd &&
                        LLVMIsAConstantInt(LLVMGetOperand(distance, 1)) != nullptr &&
                        constantOperand(distance, 1) <= greatest;
  return isMasked ? kernel.valueOf(distance)
                  : kernel.code.binary(BINOP_AND, kernel.valueOf(distance), greatest);
}

/// No right program runs a division by zero, but the validator refuses one that it can see.
Value divisorOf(Kernel& kernel, IrValue division) {
  IrValue divisor = LLVMGetOperand(division, 1);
  return LLVMIsNull(divisor) != 0 ? kernel.module.number(kernel.typeOf(divisor), 1) : kernel.valueOf(divisor);
}

/// HLSL defines `%` only for operands of one sign.
Value signedRemainder(Code& code, Value dividend, Value divisor) {
  const Value multiple = code.binary(BINOP_MUL, code.binary(BINOP_SDIV, dividend, divisor), divisor);
  return code.binary(BINOP_SUB, dividend, multiple);
}

Value fromTruth(Kernel& kernel, IrValue cast) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(cast);
  IrType type = LLVMTypeOf(cast);
  const int one = opcode == LLVMSExt || opcode == LLVMSIToFP ? -1 : 1;
  const Value ifTrue =
      kernel.valueOf(isInteger(type) ? LLVMConstInt(type, one, 1) : floatConstant(type, one));
  return kernel.code.select(kernel.operand(cast, 0), ifTrue, kernel.module.number(ifTrue.type, 0));
}

Value toTruth(Kernel& kernel, IrValue cast) {
  Value integer = kernel.operand(cast, 0);
  if (LLVMGetInstructionOpcode(cast) != LLVMTrunc)
    integer = kernel.code.cast(CAST_FPTOSI, integer, kernel.module.types.i32);
  const Value lowestBit = kernel.code.binary(BINOP_AND, integer, 1);
  return kernel.code.compare(LLVMIntNE, lowestBit, kernel.module.number(integer.type, 0));
}

}  // namespace

Precision precisionOf(IrValue instruction) {
  const bool isFast =
      LLVMCanValueUseFastMathFlags(instruction) != 0 && LLVMGetFastMathFlags(instruction) == LLVMFastMathAll;
  return isFast ? Precision::fast : Precision::precise;
}

Value writeArithmetic(Kernel& kernel, IrValue instruction) {
  const Value left = kernel.operand(instruction, 0);
  const auto apply = [&](BinaryOpcodes operation, Value right) {
    return kernel.code.binary(operation, left, right, precisionOf(instruction));
  };
  const auto plain = [&](BinaryOpcodes operation) {
    return apply(operation, kernel.operand(instruction, 1));
  };
  switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMFNeg: return negateFloat(kernel, instruction);
    case LLVMAdd:
    case LLVMFAdd: return plain(BINOP_ADD);
    case LLVMSub:
    case LLVMFSub: return plain(BINOP_SUB);
    case LLVMMul:
    case LLVMFMul: return plain(BINOP_MUL);
    case LLVMFDiv: return plain(BINOP_SDIV);
    case LLVMAnd: return plain(BINOP_AND);
    case LLVMOr: return plain(BINOP_OR);
    case LLVMXor: return plain(BINOP_XOR);
    case LLVMShl: return apply(BINOP_SHL, shiftDistance(kernel, instruction));
    case LLVMLShr: return apply(BINOP_LSHR, shiftDistance(kernel, instruction));
    case LLVMAShr: return apply(BINOP_ASHR, shiftDistance(kernel, instruction));
    case LLVMUDiv: return apply(BINOP_UDIV, divisorOf(kernel, instruction));
    case LLVMURem: return apply(BINOP_UREM, divisorOf(kernel, instruction));
    case LLVMSDiv: return apply(BINOP_SDIV, divisorOf(kernel, instruction));
    case LLVMSRem: return signedRemainder(kernel.code, left, divisorOf(kernel, instruction));
    default: bug("an illegal instruction has reached the DXIL writer");
  }
}

Value writeComparison(Kernel& kernel, IrValue instruction) {
  const Value left = kernel.operand(instruction, 0);
  const Value right = kernel.operand(instruction, 1);
  if (LLVMIsAICmpInst(instruction) != nullptr)
    return kernel.code.compare(LLVMGetICmpPredicate(instruction), left, right);
  const LLVMRealPredicate predicate = LLVMGetFCmpPredicate(instruction);
  if (predicate == LLVMRealPredicateFalse || predicate == LLVMRealPredicateTrue)
    return kernel.module.truth(predicate == LLVMRealPredicateTrue);
  return kernel.code.compare(predicate, left, right, precisionOf(instruction));
}

Value writeCast(Kernel& kernel, IrValue instruction) {
  const Value value = kernel.operand(instruction, 0);
  const Type type = kernel.typeOf(instruction);
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (value.type == type) return value;
  if (opcode == LLVMBitCast) return kernel.code.join(kernel.code.split(value), type);
  if (type == kernel.module.types.i1) return toTruth(kernel, instruction);
  if (value.type == kernel.module.types.i1 && opcode != LLVMZExt) return fromTruth(kernel, instruction);
  const auto operation = lookUp<CastOpcodes>(opcode, {{LLVMTrunc, CAST_TRUNC},
                                                      {LLVMZExt, CAST_ZEXT},
                                                      {LLVMSExt, CAST_SEXT},
                                                      {LLVMFPToUI, CAST_FPTOUI},
                                                      {LLVMFPToSI, CAST_FPTOSI},
                                                      {LLVMUIToFP, CAST_UITOFP},
                                                      {LLVMSIToFP, CAST_SITOFP},
                                                      {LLVMFPTrunc, CAST_FPTRUNC},
                                                      {LLVMFPExt, CAST_FPEXT}});
  return kernel.code.cast(operation, value, type);
}

Value writeAbsolute(Kernel& kernel, IrValue call) {
  const Value number = kernel.operand(call, 0);
  if (isInteger(LLVMTypeOf(call))) return kernel.code.call(Op::smax, {number, kernel.code.negate(number)});
  if (precisionOf(call) == Precision::fast) return kernel.code.call(Op::fabs, {number}, Precision::fast);
  return changeSignBit(kernel, number, BINOP_AND, ~kSignBit);
}

}  // namespace kzig::codegen::dxil
