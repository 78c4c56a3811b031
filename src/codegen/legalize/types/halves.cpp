/// Arithmetic on `half` for a device that has none. A `float` has more than twice the digits, so a sum,
/// product, quotient or root that is rounded first to that and then to `half` is still correctly rounded.

#include <algorithm>
#include <array>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"

namespace kzig::codegen::legalize {
namespace {

constexpr unsigned kFractionBits = 10;
constexpr int kBias = 15;
constexpr uint32_t kSign = 0x8000;
constexpr uint32_t kInfinity = 0x7c00;
constexpr uint32_t kQuietNan = 0x7e00;
/// A subnormal number is its bits times this.
constexpr double kTiniest = 0x1p-24;
constexpr double kLeastNormal = 0x1p-14;
constexpr double kLeastOverflowing = 65520;

bool isHalf(IrValue value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMHalfTypeKind; }

/// How the encoding of a `float` or `double` differs from that of a `half`.
struct Wider {
  explicit Wider(IrType type)
      : extraBits((bitsOf(type) == 32 ? 23 : 52) - kFractionBits),
        extraBias(uint64_t{(bitsOf(type) == 32 ? 127U : 1023U) - kBias} << (kFractionBits + extraBits)) {}

  unsigned extraBits;
  /// In the place of the exponent.
  uint64_t extraBias;
};

class HalfArithmetic {
 public:
  explicit HalfArithmetic(LLVMModuleRef module) : ir_(module) {}

  void replace(IrValue instruction) {
    LLVMPositionBuilderBefore(ir_.get(), instruction);
    std::vector<IrValue> operands = operandsOf(instruction);
    if (LLVMIsACallInst(instruction) != nullptr) operands.pop_back();
    for (IrValue& operand : operands) {
      if (isHalf(operand)) operand = widen(operand);
    }
    IrValue result = compute(instruction, operands);
    replaceAndErase(instruction, isHalf(instruction) ? narrow(result) : result);
  }

  /// Goes through a `float` that is rounded to odd, which the device then rounds as it would the exact value.
  void roundOnce(IrValue instruction) {
    LLVMPositionBuilderBefore(ir_.get(), instruction);
    const auto operand = [&](unsigned index) {
      return ir_.cast(LLVMFPExt, LLVMGetOperand(instruction, index), single_);
    };
    IrValue odd = nullptr;
    if (LLVMIsACallInst(instruction) != nullptr) {
      const std::array operands = {operand(0), operand(1), operand(2)};
      odd = multiplyAndAdd(operands[0], operands[1], operands[2]);
    } else {
      odd = roundToOdd(LLVMGetOperand(instruction, 0));
    }
    replaceAndErase(instruction, ir_.cast(LLVMFPTrunc, odd, LLVMTypeOf(instruction)));
  }

 private:
  /// From `double` to `float`.
  IrValue roundToOdd(IrValue exact) {
    IrValue nearest = ir_.cast(LLVMFPTrunc, exact, single_);
    IrValue wanted = ir_.overloaded("llvm.fabs", {exact});
    IrValue found = ir_.overloaded("llvm.fabs", {ir_.cast(LLVMFPExt, nearest, LLVMTypeOf(exact))});
    IrValue wentAwayFromZero = ir_.resize(LLVMBuildFCmp(ir_.get(), LLVMRealOGT, found, wanted, ""), word_);
    IrValue isInexact = ir_.resize(LLVMBuildFCmp(ir_.get(), LLVMRealONE, found, wanted, ""), word_);
    IrValue truncated = ir_.binary(LLVMSub, bits(nearest), wentAwayFromZero);
    return ir_.cast(LLVMBitCast, ir_.binary(LLVMOr, truncated, isInexact), single_);
  }

  IrValue bits(IrValue value) { return ir_.cast(LLVMBitCast, value, ir_.intType(bitsOf(LLVMTypeOf(value)))); }

  IrValue compare(LLVMRealPredicate predicate, IrValue value, double limit) {
    return LLVMBuildFCmp(ir_.get(), predicate, value, floatConstant(LLVMTypeOf(value), limit), "");
  }

  IrValue scale(IrValue value, double factor) {
    return ir_.binary(LLVMFMul, value, floatConstant(LLVMTypeOf(value), factor));
  }

  IrValue widen(IrValue half) {
    const Wider single(single_);
    IrValue all = ir_.resize(bits(half), word_);
    IrValue magnitude = ir_.binary(LLVMAnd, all, kSign - 1);
    IrValue normal = ir_.binary(LLVMAdd, ir_.binary(LLVMShl, magnitude, single.extraBits), single.extraBias);
    IrValue subnormal = bits(scale(ir_.cast(LLVMUIToFP, magnitude, single_), kTiniest));
    IrValue result = ir_.select(ir_.compare(LLVMIntULT, magnitude, 1U << kFractionBits), subnormal, normal);
    // Twice the extra bias takes the largest exponent of the one type to that of the other.
    result = ir_.select(ir_.compare(LLVMIntUGE, magnitude, kInfinity),
                        ir_.binary(LLVMAdd, normal, single.extraBias), result);
    IrValue sign = ir_.binary(LLVMShl, ir_.binary(LLVMAnd, all, kSign), 16);
    return ir_.cast(LLVMBitCast, ir_.binary(LLVMOr, result, sign), single_);
  }

  /// To the nearest, and a tie to even.
  IrValue narrow(IrValue value) {
    const Wider wider(LLVMTypeOf(value));
    IrValue magnitude = ir_.overloaded("llvm.fabs", {value});
    IrValue rebased = ir_.binary(LLVMSub, bits(magnitude), wider.extraBias);
    IrValue isOdd = ir_.binary(LLVMAnd, ir_.binary(LLVMLShr, rebased, wider.extraBits), 1);
    IrValue nudge = ir_.binary(LLVMAdd, isOdd, (uint64_t{1} << (wider.extraBits - 1)) - 1);
    IrValue normal =
        ir_.resize(ir_.binary(LLVMLShr, ir_.binary(LLVMAdd, rebased, nudge), wider.extraBits), word_);
    IrValue subnormal =
        ir_.cast(LLVMFPToUI, ir_.overloaded("llvm.roundeven", {scale(magnitude, 1 / kTiniest)}), word_);

    IrValue result = ir_.select(compare(LLVMRealOLT, magnitude, kLeastNormal), subnormal, normal);
    result = ir_.select(compare(LLVMRealOGE, magnitude, kLeastOverflowing), ir_.i32(kInfinity), result);
    result = ir_.select(compare(LLVMRealUNO, magnitude, 0), ir_.i32(kQuietNan), result);
    IrValue sign = ir_.select(ir_.compare(LLVMIntSLT, bits(value), 0), ir_.i32(kSign), ir_.i32(0));
    return ir_.cast(LLVMBitCast, ir_.resize(ir_.binary(LLVMOr, result, sign), ir_.intType(16)),
                    LLVMHalfTypeInContext(ir_.context()));
  }

  /// The product is exact. The sum is rounded to odd, which keeps it from passing for a tie.
  IrValue multiplyAndAdd(IrValue a, IrValue b, IrValue addend) {
    const auto minus = [&](IrValue left, IrValue right) { return ir_.binary(LLVMFSub, left, right); };
    IrValue product = ir_.binary(LLVMFMul, a, b);
    IrValue sum = ir_.binary(LLVMFAdd, product, addend);
    IrValue added = minus(sum, product);
    IrValue lostOfProduct = minus(product, minus(sum, added));
    IrValue lost = ir_.binary(LLVMFAdd, lostOfProduct, minus(addend, added));
    IrValue wentAwayFromZero = ir_.binary(LLVMLShr, ir_.binary(LLVMXor, bits(sum), bits(lost)), 31);
    IrValue odd = ir_.binary(LLVMOr, ir_.binary(LLVMSub, bits(sum), wentAwayFromZero), 1);
    return ir_.select(compare(LLVMRealONE, lost, 0), ir_.cast(LLVMBitCast, odd, single_), sum);
  }

  /// The instruction's result, with `float` for `half`; the source of an `fptrunc` stays as it is.
  IrValue compute(IrValue instruction, const std::vector<IrValue>& operands) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMFPTrunc) return operands[0];
    if (opcode == LLVMFNeg) return LLVMBuildFNeg(ir_.get(), operands[0], "");
    if (opcode == LLVMFCmp) {
      return LLVMBuildFCmp(ir_.get(), LLVMGetFCmpPredicate(instruction), operands[0], operands[1], "");
    }
    if (LLVMIsACastInst(instruction) != nullptr) {
      return ir_.cast(opcode, operands[0], isHalf(instruction) ? single_ : LLVMTypeOf(instruction));
    }
    if (opcode != LLVMCall) return ir_.binary(opcode, operands[0], operands[1]);
    if (operands.size() == 3) return multiplyAndAdd(operands[0], operands[1], operands[2]);
    const std::string_view name = nameOf(LLVMGetCalledValue(instruction));
    return ir_.call(ir_.declareIntrinsic(name.substr(0, name.rfind('.')), {single_}), operands);
  }

  Builder ir_;
  IrType word_ = ir_.intType(32);
  IrType single_ = LLVMFloatTypeInContext(ir_.context());
};

bool computesWithHalves(IrValue instruction) {
  if (!isHalf(instruction) && std::ranges::none_of(operandsOf(instruction), isHalf)) return false;
  switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMBitCast:
    case LLVMFreeze:
    case LLVMPHI:
    case LLVMSelect: return false;
    case LLVMCall: return LLVMIsAIntrinsicInst(instruction) != nullptr;
    default: return true;
  }
}

bool mayRoundTwice(IrValue instruction) {
  if (!isHalf(instruction)) return false;
  if (opcodeOf(instruction) == LLVMFPTrunc) return bitsOf(LLVMTypeOf(LLVMGetOperand(instruction, 0))) == 64;
  return isCallOf(instruction, "llvm.fma") &&
         (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowContract) == 0;
}

}  // namespace

void roundHalvesOnce(LLVMModuleRef module) {
  HalfArithmetic arithmetic(module);
  forEachKernel(module, [&](IrValue kernel) {
    for (IrValue instruction : instructionsOf(kernel)) {
      if (mayRoundTwice(instruction)) arithmetic.roundOnce(instruction);
    }
  });
}

void expandHalfArithmetic(LLVMModuleRef module) {
  HalfArithmetic arithmetic(module);
  forEachKernel(module, [&](IrValue kernel) {
    for (IrValue instruction : instructionsOf(kernel)) {
      if (computesWithHalves(instruction)) arithmetic.replace(instruction);
    }
  });
}

}  // namespace kzig::codegen::legalize
