#include <algorithm>
#include <array>
#include <bit>

#include "codegen/ir/cxx_api.h"
#include "codegen/llvm/workarounds/rewrites.h"

namespace kzig::codegen::workarounds {
namespace {

/// Division by a float reciprocal is exact for numbers of up to this many bits.
constexpr unsigned kExactInFloat = 22;

bool isDivision(IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMUDiv || opcode == LLVMURem || opcode == LLVMSDiv || opcode == LLVMSRem;
}

unsigned bitsOf(IrValue value) { return laneBits(LLVMTypeOf(value)); }

/// None unless it is a constant of up to 64 bits, and no vector.
std::optional<uint64_t> numberOf(IrValue value) {
  if (LLVMIsAConstantInt(value) == nullptr || !isInteger(LLVMTypeOf(value)) || bitsOf(value) > 64) return {};
  return LLVMConstIntGetZExtValue(value);
}

/// Whether LLVM divides by shifts or by a multiplication, whatever it knows of the dividend.
bool needsNoDivider(IrValue function, IrValue divisor) {
  const std::optional<uint64_t> number = numberOf(divisor);
  return number &&
         (std::has_single_bit(*number) || (bitsOf(divisor) <= 32 && !hasAttribute(function, "minsize")));
}

bool isSum(IrValue value) {
  return LLVMIsABinaryOperator(value) != nullptr &&
         (opcodeOf(value) == LLVMAdd || opcodeOf(value) == LLVMSub || opcodeOf(value) == LLVMOr);
}

/// Whether it uses the carry out of an addition of words that may itself take a carry.
bool passesCarryOn(IrValue instruction) {
  if (opcodeOf(instruction) == LLVMAdd || opcodeOf(instruction) == LLVMSub) return bitsOf(instruction) > 64;
  return std::ranges::any_of(
      std::array{"llvm.uadd.with.overflow", "llvm.usub.with.overflow", "llvm.uadd.sat", "llvm.usub.sat"},
      [&](const char* name) { return isCallOf(instruction, name); });
}

/// Whether one of its words may come from a sum of 32 bits, as the high word of a product does.
bool mayHoldSumOfWords(IrValue value) {
  if (bitsOf(value) <= 32) return bitsOf(value) == 32 && isSum(value);
  return LLVMIsABinaryOperator(value) != nullptr || LLVMIsABitCastInst(value) != nullptr;
}

}  // namespace

/// The division is widened to 32 or 64 bits first, since an operand that was extended later would show its
/// top bits again. In `debug`, LLVM also has no instruction for a narrower quotient with its remainder.
void hideDividend(Builder& ir, IrValue instruction) {
  // A wider one becomes a loop of shifts.
  if (!isDivision(instruction) || bitsOf(instruction) > 64) return;
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  IrType wide = withLanes(LLVMTypeOf(instruction), ir.intType(bitsOf(instruction) <= 32 ? 32 : 64));
  const bool isSigned = opcode == LLVMSDiv || opcode == LLVMSRem;
  IrValue dividend = ir.resize(LLVMGetOperand(instruction, 0), wide, isSigned);
  IrValue divisor = ir.resize(LLVMGetOperand(instruction, 1), wide, isSigned);

  const auto isSmall = [&](IrValue operand) {
    return knownZerosOf(ir.module(), operand).leading + kExactInFloat >= bitsOf(operand);
  };
  if (!needsNoDivider(functionOf(instruction), divisor) && !(isSmall(dividend) && isSmall(divisor))) {
    // LLVM's passes over IR see through a hidden constant. Either operand keeps them from the short ways.
    IrValue& hidden = LLVMIsConstant(dividend) != 0 ? divisor : dividend;
    hidden = opaque(ir, hidden);
  } else if (wide == LLVMTypeOf(instruction)) {
    return;
  }
  replaceAndErase(instruction, ir.resize(ir.binary(opcode, dividend, divisor), LLVMTypeOf(instruction)));
}

void freezeTruncatedSum(Builder& ir, IrValue instruction) {
  if (LLVMIsATruncInst(instruction) == nullptr || !isSum(LLVMGetOperand(instruction, 0))) return;
  LLVMSetOperand(instruction, 0, LLVMBuildFreeze(ir.get(), LLVMGetOperand(instruction, 0), ""));
}

void freezeSumInSignedIndex(Builder& ir, IrValue instruction) {
  if (LLVMIsASExtInst(instruction) == nullptr) return;
  IrValue sum = LLVMGetOperand(instruction, 0);
  const bool mayWrap = LLVMIsAInstruction(sum) != nullptr && opcodeOf(sum) == LLVMAdd && LLVMGetNSW(sum) == 0;
  if (mayWrap && std::ranges::any_of(usersOf(instruction), LLVMIsAGetElementPtrInst))
    LLVMSetOperand(instruction, 0, LLVMBuildFreeze(ir.get(), sum, ""));
}

void dropPromiseOfSignShift(Builder& /*ir*/, IrValue instruction) {
  if (opcodeOf(instruction) == LLVMShl &&
      numberOf(LLVMGetOperand(instruction, 1)) == bitsOf(instruction) - 1) {
    LLVMSetNSW(instruction, 0);
  }
}

/// A function that names the instructions gets them, and then none of its products may be matched.
void hideOperandsOfWideShift(Builder& ir, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  const bool isShift = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr ||
                       isCallOf(instruction, "llvm.ushl.sat") || isCallOf(instruction, "llvm.sshl.sat");
  if (!isShift || bitsOf(instruction) <= 64 || LLVMIsConstant(LLVMGetOperand(instruction, 1)) != 0) return;
  hideOperand(ir, instruction, 0);
  hideOperand(ir, instruction, 1);
}

void hideProductsBesideDotProduct(const Target& /*target*/, IrValue function) {
  const std::vector<IrValue> instructions = instructionsOf(function);
  if (std::ranges::none_of(instructions, isDotProduct)) return;
  Builder ir(LLVMGetGlobalParent(function));
  for (IrValue product : instructions) {
    if (opcodeOf(product) == LLVMMul && bitsOf(product) <= 32) hideResult(ir, product);
  }
}

void hideProductOf24Bits(Builder& ir, IrValue instruction) {
  const bool isNarrowed =
      isCallOf(instruction, "llvm.amdgcn.mul.u24") || isCallOf(instruction, "llvm.amdgcn.mul.i24");
  if (isNarrowed && bitsOf(instruction) == 64) hideResult(ir, instruction);
}

void hideSignBytes(Builder& ir, IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if ((opcode != LLVMAShr && opcode != LLVMSExt) || bitsOf(instruction) > 64) return;
  if (opcode == LLVMAShr) {
    IrValue amount = LLVMGetOperand(instruction, 1);
    if (LLVMIsConstant(amount) != 0 && numberOf(amount).value_or(0) % 8 == 0) hideResult(ir, instruction);
    return;
  }
  // The top bytes of a word, with their sign extended, are such a shift too.
  IrValue part = LLVMGetOperand(instruction, 0);
  const bool mayBeTop = isVector(LLVMTypeOf(part)) || opcodeOf(part) == LLVMExtractElement ||
                        (opcodeOf(part) == LLVMTrunc && opcodeOf(LLVMGetOperand(part, 0)) == LLVMLShr);
  if (mayBeTop && bitsOf(part) % 8 == 0 && bitsOf(part) < 32) hideResult(ir, instruction);
}

void hideSumBeforeCarry(Builder& ir, IrValue instruction) {
  if (!passesCarryOn(instruction)) return;
  for (const unsigned index : {0, 1}) {
    if (std::ranges::any_of(sourcesOfLanes(LLVMGetOperand(instruction, index)), mayHoldSumOfWords))
      hideOperand(ir, instruction, index);
  }
}

/// LLVM finds no rotation where one of its two shifts is at another width.
void widenOddRotation(Builder& ir, IrValue instruction) {
  // The widths for which an amount has 8 bits, and two amounts and the width may not fit those.
  constexpr unsigned kLeastBits = 86;
  constexpr unsigned kMostBits = 255;
  IrType type = LLVMTypeOf(instruction);
  if (LLVMGetInstructionOpcode(instruction) != LLVMShl || !isInteger(type)) return;
  const unsigned bits = laneBits(type);
  if (bits < kLeastBits || bits > kMostBits || std::has_single_bit(bits)) return;
  IrType wide = ir.intType(std::bit_ceil(bits));
  IrValue value = ir.resize(LLVMGetOperand(instruction, 0), wide);
  IrValue shifted = ir.binary(LLVMShl, value, ir.resize(LLVMGetOperand(instruction, 1), wide));
  replaceAndErase(instruction, ir.resize(shifted, type));
}

void hideMaskedItemId(Builder& ir, IrValue instruction) {
  if (opcodeOf(instruction) != LLVMAnd) return;
  for (const unsigned index : {0, 1}) {
    if (isCallOf(LLVMGetOperand(instruction, index), "llvm.amdgcn.workitem.id") &&
        LLVMIsConstant(LLVMGetOperand(instruction, 1 - index)) == 0) {
      hideOperand(ir, instruction, index);
    }
  }
}

}  // namespace kzig::codegen::workarounds
