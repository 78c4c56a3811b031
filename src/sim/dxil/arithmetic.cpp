// The operations on numbers. An approximation is computed in full, which is within Direct3D's bounds.

#include <algorithm>

#include "sim/dxil/operations.h"
#include "sim/float_formats.h"

namespace kzig::sim::dxil {
namespace {

/// A name as a template argument.
template <size_t kSize>
struct Intrinsic {
  consteval Intrinsic(const char (&text)[kSize]) { std::ranges::copy(text, name); }

  char name[kSize] = {};
};

/// It takes subnormals as they are, as does anything on integers.
template <Intrinsic kIntrinsic>
void exactly(const Call& call) {
  call.give(call.ir.overloaded(kIntrinsic.name, {call.operand(0)}));
}

template <Intrinsic kIntrinsic>
void ofTwo(const Call& call) {
  call.give(call.ir.overloaded(kIntrinsic.name, {call.operand(0), call.operand(1)}));
}

// ---- Floats

template <Intrinsic kIntrinsic>
void ofNumber(const Call& call) {
  call.giveNumber(call.ir.overloaded(kIntrinsic.name, {call.number(0)}));
}

IrValue one(const Call& call) { return codegen::floatConstant(call.overload, 1); }

void saturate(const Call& call) {
  IrValue positive = floatExtreme(call.ir, call.number(0), LLVMConstNull(call.overload), true);
  call.give(floatExtreme(call.ir, positive, one(call), false));
}

// The bits of `llvm.is.fpclass`, each for both signs.
constexpr uint32_t kNan = 0x003;
constexpr uint32_t kInfinite = 0x204;
constexpr uint32_t kFinite = 0x1f8;
constexpr uint32_t kNormal = 0x108;

template <uint32_t kClasses>
void classify(const Call& call) {
  call.give(call.ir.overloaded("llvm.is.fpclass", {call.operand(0), call.ir.i32(kClasses)}));
}

void fraction(const Call& call) {
  IrValue value = call.number(0);
  call.giveNumber(call.ir.binary(LLVMFSub, value, call.ir.overloaded("llvm.floor", {value})));
}

void reciprocalRoot(const Call& call) {
  call.giveNumber(call.ir.binary(LLVMFDiv, one(call), call.ir.overloaded("llvm.sqrt", {call.number(0)})));
}

template <bool kIsGreater>
void extreme(const Call& call) {
  call.give(floatExtreme(call.ir, call.number(0), call.number(1), kIsGreater));
}

IrValue product(const Call& call, unsigned first, unsigned second) {
  return call.translator.flushed(call.ir.binary(LLVMFMul, call.number(first), call.number(second)));
}

/// A device may fuse it or not.
void multiplyAndAdd(const Call& call) {
  call.giveNumber(call.ir.binary(LLVMFAdd, product(call, 0, 1), call.number(2)));
}

void fusedMultiplyAndAdd(const Call& call) {
  call.translator.require(Feature::double_extensions);
  call.give(call.ir.overloaded("llvm.fma", {call.operand(0), call.operand(1), call.operand(2)}));
}

template <unsigned kLength>
void dot(const Call& call) {
  IrValue sum = product(call, 0, kLength);
  for (unsigned index = 1; index < kLength; ++index)
    sum = call.translator.flushed(call.ir.binary(LLVMFAdd, sum, product(call, index, kLength + index)));
  call.give(sum);
}

void makeDouble(const Call& call) {
  IrValue high = call.ir.binary(LLVMShl, call.translator.toWord(call.operand(1)), 32);
  call.give(call.translator.fromWord(call.ir.binary(LLVMOr, call.translator.toWord(call.operand(0)), high),
                                     call.overload));
}

void splitDouble(const Call& call) {
  IrValue bits = call.translator.toWord(call.operand(0));
  IrType word = call.ir.intType(32);
  call.translator.define(
      {call.ir.resize(bits, word), call.ir.resize(call.ir.binary(LLVMLShr, bits, 32), word)});
}

/// Direct3D rounds toward zero when it converts a float to a narrower one.
Word narrowToHalf(Group& /*group*/, Site /*site*/, Word bits) {
  return encodeFloat(decodeFloat(bits, kSingle), kHalf, Rounding::toward_zero);
}

void floatToHalf(const Call& call) {
  call.give(
      call.ir.resize(call.translator.callService(narrowToHalf, {call.operand(0)}), call.ir.intType(32)));
}

void halfToFloat(const Call& call) {
  IrValue half = call.translator.fromWord(call.operand(0), LLVMHalfTypeInContext(call.ir.context()));
  call.give(call.ir.cast(LLVMFPExt, half, LLVMFloatTypeInContext(call.ir.context())));
}

// ---- Integers

void countBits(const Call& call) {
  call.give(call.ir.resize(call.ir.overloaded("llvm.ctpop", {call.operand(0)}), call.ir.intType(32)));
}

/// The zeros before the first bit that is set, or -1.
void giveFirstBit(const Call& call, std::string_view counter, IrValue value) {
  codegen::Builder& ir = call.ir;
  IrValue zeros = ir.resize(ir.overloaded(counter, {value, ir.i1(false)}), ir.intType(32));
  call.give(ir.select(ir.compare(LLVMIntEQ, value, 0), ir.i32(UINT32_MAX), zeros));
}

void firstBitFromBottom(const Call& call) { giveFirstBit(call, "llvm.cttz", call.operand(0)); }

void firstBitFromTop(const Call& call) { giveFirstBit(call, "llvm.ctlz", call.operand(0)); }

void firstBitUnlikeSign(const Call& call) {
  IrValue value = call.operand(0);
  IrValue signs = call.ir.binary(LLVMAShr, value, codegen::laneBits(call.overload) - 1);
  giveFirstBit(call, "llvm.ctlz", call.ir.binary(LLVMXor, value, signs));
}

void multiplyAndAddIntegers(const Call& call) {
  call.give(
      call.ir.binary(LLVMAdd, call.ir.binary(LLVMMul, call.operand(0), call.operand(1)), call.operand(2)));
}

constexpr auto kOperations = std::to_array<Operation>({
    {6, "unary", "hfd", "T", exactly<"llvm.fabs">},
    {7, "unary", "hfd", "T", saturate},
    {8, "isSpecialFloat", "hf", "T", classify<kNan>},
    {9, "isSpecialFloat", "hf", "T", classify<kInfinite>},
    {10, "isSpecialFloat", "hf", "T", classify<kFinite>},
    {11, "isSpecialFloat", "hf", "T", classify<kNormal>},
    {12, "unary", "hf", "T", ofNumber<"llvm.cos">},
    {13, "unary", "hf", "T", ofNumber<"llvm.sin">},
    {14, "unary", "hf", "T", ofNumber<"llvm.tan">},
    {15, "unary", "hf", "T", ofNumber<"llvm.acos">},
    {16, "unary", "hf", "T", ofNumber<"llvm.asin">},
    {17, "unary", "hf", "T", ofNumber<"llvm.atan">},
    {18, "unary", "hf", "T", ofNumber<"llvm.cosh">},
    {19, "unary", "hf", "T", ofNumber<"llvm.sinh">},
    {20, "unary", "hf", "T", ofNumber<"llvm.tanh">},
    {21, "unary", "hf", "T", ofNumber<"llvm.exp2">},
    {22, "unary", "hf", "T", fraction},
    {23, "unary", "hf", "T", ofNumber<"llvm.log2">},
    {24, "unary", "hf", "T", ofNumber<"llvm.sqrt">},
    {25, "unary", "hf", "T", reciprocalRoot},
    {26, "unary", "hf", "T", ofNumber<"llvm.rint">},
    {27, "unary", "hf", "T", ofNumber<"llvm.floor">},
    {28, "unary", "hf", "T", ofNumber<"llvm.ceil">},
    {29, "unary", "hf", "T", ofNumber<"llvm.trunc">},
    {30, "unary", "wil", "T", exactly<"llvm.bitreverse">},
    {31, "unaryBits", "wil", "T", countBits},
    {32, "unaryBits", "wil", "T", firstBitFromBottom},
    {33, "unaryBits", "wil", "T", firstBitFromTop},
    {34, "unaryBits", "wil", "T", firstBitUnlikeSign},
    {35, "binary", "hfd", "TT", extreme<true>},
    {36, "binary", "hfd", "TT", extreme<false>},
    {37, "binary", "wil", "TT", ofTwo<"llvm.smax">},
    {38, "binary", "wil", "TT", ofTwo<"llvm.smin">},
    {39, "binary", "wil", "TT", ofTwo<"llvm.umax">},
    {40, "binary", "wil", "TT", ofTwo<"llvm.umin">},
    {46, "tertiary", "hfd", "TTT", multiplyAndAdd},
    {47, "tertiary", "d", "TTT", fusedMultiplyAndAdd},
    {48, "tertiary", "wil", "TTT", multiplyAndAddIntegers},
    {49, "tertiary", "wil", "TTT", multiplyAndAddIntegers},
    {54, "dot2", "hf", "TTTT", dot<2>},
    {55, "dot3", "hf", "TTTTTT", dot<3>},
    {56, "dot4", "hf", "TTTTTTTT", dot<4>},
    {101, "makeDouble", "d", "ii", makeDouble},
    {102, "splitDouble", "d", "T", splitDouble},
    {130, "legacyF32ToF16", "", "f", floatToHalf},
    {131, "legacyF16ToF32", "", "i", halfToFloat},
});

}  // namespace

std::span<const Operation> arithmeticOperations() { return kOperations; }

}  // namespace kzig::sim::dxil
