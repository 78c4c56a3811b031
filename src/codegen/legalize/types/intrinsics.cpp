/// LLVM's intrinsics on scalars, in terms of the few that SPIR-V has.

#include <algorithm>
#include <array>
#include <bit>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"
#include "codegen/legalize/types/types.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

/// A call, before which the builder stands.
struct Call {
  Builder& ir;
  IrValue instruction;

  IrValue operator[](unsigned index) const { return LLVMGetOperand(instruction, index); }
  IrType type() const { return LLVMTypeOf(instruction); }
  /// Of the first argument.
  unsigned bits() const { return bitsOf(LLVMTypeOf((*this)[0])); }
};

IrValue keep(const Call& call) { return call.instruction; }

IrValue drop(const Call& /*call*/) { return nullptr; }

IrValue trap(const Call& call) { return call.ir.intrinsic("llvm.trap", {}, {}); }

IrValue firstArgument(const Call& call) { return call[0]; }

// ---- Integers

template <LLVMIntPredicate kPredicate>
IrValue extreme(const Call& call) {
  if (call.bits() <= kWordBits) return keep(call);
  return call.ir.select(call.ir.compare(kPredicate, call[0], call[1]), call[0], call[1]);
}

IrValue absolute(const Call& call) {
  if (call.bits() <= kWordBits) return keep(call);
  IrValue negated = LLVMBuildNeg(call.ir.get(), call[0], "");
  return call.ir.select(call.ir.compare(LLVMIntSLT, call[0], 0), negated, call[0]);
}

template <LLVMIntPredicate kLess>
IrValue order(const Call& call) {
  Builder& ir = call.ir;
  IrValue isGreater = ir.resize(ir.compare(kLess, call[1], call[0]), call.type());
  return ir.select(ir.compare(kLess, call[0], call[1]), constantOf(call.type(), -1), isGreater);
}

/// The wrapped result, and whether it differs from the true one.
std::array<IrValue, 2> checked(const Call& call, LLVMOpcode opcode, bool isSigned) {
  Builder& ir = call.ir;
  IrValue a = call[0];
  IrValue b = call[1];
  if (opcode == LLVMMul) {
    IrType wide = ir.intType(2 * call.bits());
    IrValue wideA = ir.resize(a, wide, isSigned);
    IrValue product = ir.binary(LLVMMul, wideA, ir.resize(b, wide, isSigned));
    IrValue result = ir.resize(product, LLVMTypeOf(a));
    return {result, ir.compare(LLVMIntNE, ir.resize(result, wide, isSigned), product)};
  }
  IrValue result = ir.binary(opcode, a, b);
  if (!isSigned) return {result, ir.compare(LLVMIntULT, opcode == LLVMAdd ? result : a, b)};
  IrValue hasFallen = ir.compare(LLVMIntSLT, result, a);
  return {result,
          ir.binary(LLVMXor, hasFallen, ir.compare(opcode == LLVMAdd ? LLVMIntSLT : LLVMIntSGT, b, 0))};
}

template <LLVMOpcode kOpcode, bool kIsSigned>
IrValue withOverflow(const Call& call) {
  const std::array<IrValue, 2> members = checked(call, kOpcode, kIsSigned);
  for (IrValue user : usersOf(call.instruction))
    LLVMReplaceAllUsesWith(user, members.at(*LLVMGetIndices(user)));
  return LLVMGetPoison(LLVMTypeOf(call.instruction));
}

/// The signed integer that is furthest from zero on the side of `like`.
IrValue signedLimit(const Call& call, IrValue like) {
  IrValue sign = call.ir.binary(LLVMAShr, like, call.bits() - 1);
  return call.ir.binary(LLVMXor, sign, (BigInt(1) << (call.bits() - 1)) - 1);
}

template <LLVMOpcode kOpcode, bool kIsSigned>
IrValue saturating(const Call& call) {
  const auto [result, overflows] = checked(call, kOpcode, kIsSigned);
  IrValue limit =
      kIsSigned ? signedLimit(call, call[0]) : constantOf(call.type(), kOpcode == LLVMAdd ? -1 : 0);
  return call.ir.select(overflows, limit, result);
}

template <bool kIsSigned>
IrValue saturatingShift(const Call& call) {
  Builder& ir = call.ir;
  IrValue result = ir.binary(LLVMShl, call[0], call[1]);
  IrValue fits = ir.compare(LLVMIntEQ, ir.binary(kIsSigned ? LLVMAShr : LLVMLShr, result, call[1]), call[0]);
  return ir.select(fits, result, kIsSigned ? signedLimit(call, call[0]) : constantOf(call.type(), -1));
}

template <bool kIsLeft>
IrValue funnelShift(const Call& call) {
  Builder& ir = call.ir;
  const unsigned bits = call.bits();
  IrValue amount =
      std::has_single_bit(bits) ? ir.binary(LLVMAnd, call[2], bits - 1) : ir.binary(LLVMURem, call[2], bits);
  IrValue rest = ir.binary(LLVMSub, constantOf(call.type(), bits), amount);
  IrValue high = ir.binary(LLVMShl, call[0], kIsLeft ? amount : rest);
  IrValue joined = ir.binary(LLVMOr, high, ir.binary(LLVMLShr, call[1], kIsLeft ? rest : amount));
  return ir.select(ir.compare(LLVMIntEQ, amount, 0), call[kIsLeft ? 0 : 1], joined);
}

// ---- Bits. Vulkan counts and reverses only those of 32-bit integers.

constexpr unsigned kNativeBits = 32;

struct Halves {
  IrValue low;
  IrValue high;
};

/// The width of the low half is a power of two.
Halves halve(Builder& ir, IrValue value) {
  const unsigned bits = bitsOf(LLVMTypeOf(value));
  const unsigned lowBits = std::bit_floor(bits - 1);
  return {bitField(ir, value, 0, ir.intType(lowBits)),
          bitField(ir, value, lowBits, ir.intType(bits - lowBits))};
}

/// This and the next give an `i32`.
IrValue countOnes(Builder& ir, IrValue value) {
  if (bitsOf(LLVMTypeOf(value)) <= kNativeBits) {
    return ir.overloaded("llvm.ctpop", {ir.resize(value, ir.intType(kNativeBits))});
  }
  const auto [low, high] = halve(ir, value);
  IrValue inLow = countOnes(ir, low);
  return ir.binary(LLVMAdd, inLow, countOnes(ir, high));
}

template <bool kIsLeading>
IrValue countZeros(Builder& ir, IrValue value) {
  const unsigned bits = bitsOf(LLVMTypeOf(value));
  if (bits <= kNativeBits) {
    IrValue word = ir.resize(value, ir.intType(kNativeBits));
    if (!kIsLeading)
      return ir.overloaded("llvm.cttz", {ir.binary(LLVMOr, word, BigInt(1) << bits), ir.i1(false)});
    return ir.binary(LLVMSub, ir.overloaded("llvm.ctlz", {word, ir.i1(false)}), kNativeBits - bits);
  }
  const auto [low, high] = halve(ir, value);
  IrValue first = kIsLeading ? high : low;
  IrValue inFirst = countZeros<kIsLeading>(ir, first);
  IrValue inBoth = ir.binary(LLVMAdd, inFirst, countZeros<kIsLeading>(ir, kIsLeading ? low : high));
  return ir.select(ir.compare(LLVMIntEQ, inFirst, bitsOf(LLVMTypeOf(first))), inBoth, inFirst);
}

IrValue reverseBits(Builder& ir, IrValue value) {
  const unsigned bits = bitsOf(LLVMTypeOf(value));
  if (bits <= kNativeBits) {
    IrValue word = ir.overloaded("llvm.bitreverse", {ir.resize(value, ir.intType(kNativeBits))});
    return bitField(ir, word, kNativeBits - bits, LLVMTypeOf(value));
  }
  const auto [low, high] = halve(ir, value);
  return joinBits(ir, std::array{reverseBits(ir, high), reverseBits(ir, low)});
}

IrValue reverseBytes(Builder& ir, IrValue value) {
  if (bitsOf(LLVMTypeOf(value)) == 8) return value;
  const auto [low, high] = halve(ir, value);
  return joinBits(ir, std::array{reverseBytes(ir, high), reverseBytes(ir, low)});
}

template <IrValue (*kOperation)(Builder&, IrValue)>
IrValue onBits(const Call& call) {
  return call.ir.resize(kOperation(call.ir, call[0]), call.type());
}

IrValue maskPointer(const Call& call) {
  Builder& ir = call.ir;
  IrValue address = ir.cast(LLVMPtrToInt, call[0], LLVMTypeOf(call[1]));
  IrValue step = ir.binary(LLVMSub, ir.binary(LLVMAnd, address, call[1]), address);
  return LLVMBuildGEP2(ir.get(), ir.intType(8), call[0], &step, 1, "");
}

// ---- Floats

IrValue floatBits(Builder& ir, IrValue value) {
  return ir.cast(LLVMBitCast, value, ir.intType(bitsOf(LLVMTypeOf(value))));
}

IrValue withSignOf(Builder& ir, IrValue magnitude, IrValue sign) {
  const BigInt signBit = BigInt(1) << (bitsOf(LLVMTypeOf(sign)) - 1);
  IrValue rest = ir.binary(LLVMAnd, floatBits(ir, magnitude), signBit - 1);
  IrValue bits = ir.binary(LLVMOr, rest, ir.binary(LLVMAnd, floatBits(ir, sign), signBit));
  return ir.cast(LLVMBitCast, bits, LLVMTypeOf(sign));
}

IrValue copySign(const Call& call) { return withSignOf(call.ir, call[0], call[1]); }

/// Lavapipe's own `Trunc` takes an `f64` above 2^24 for a whole number.
IrValue roundTowardZero(const Call& call) {
  if (call.bits() < 64) return keep(call);
  Builder& ir = call.ir;
  return withSignOf(ir, ir.overloaded("llvm.floor", {ir.overloaded("llvm.fabs", {call[0]})}), call[0]);
}

/// Vulkan's own `Round` may take halves either way.
IrValue roundAway(const Call& call) {
  Builder& ir = call.ir;
  IrValue magnitude = ir.overloaded("llvm.fabs", {call[0]});
  IrValue whole = ir.overloaded("llvm.floor", {magnitude});
  IrValue fraction = ir.binary(LLVMFSub, magnitude, whole);
  IrValue goesUp = LLVMBuildFCmp(ir.get(), LLVMRealOGE, fraction, floatConstant(call.type(), 0.5), "");
  return withSignOf(ir, ir.select(goesUp, ir.binary(LLVMFAdd, whole, floatConstant(call.type(), 1)), whole),
                    call[0]);
}

/// The optimiser makes this of an approximate `exp2` of an integer.
IrValue scaleByPower(const Call& call) {
  IrValue power = call.ir.overloaded("llvm.exp2", {call.ir.cast(LLVMSIToFP, call[1], call.type())});
  return call.ir.binary(LLVMFMul, call[0], power);
}

/// Each class of floats is a range of their bits.
IrValue isInClass(const Call& call) {
  Builder& ir = call.ir;
  const uint64_t sign = uint64_t{1} << (call.bits() - 1);
  const auto bitsOfConstant = [&](double value) {
    return LLVMConstIntGetZExtValue(floatBits(ir, floatConstant(LLVMTypeOf(call[0]), value)));
  };
  const uint64_t normal = bitsOfConstant(2) - bitsOfConstant(1);
  const uint64_t infinity = sign - normal;
  const uint64_t quiet = infinity + normal / 2;
  const uint64_t classes = constantOperand(call.instruction, 1);

  IrValue bits = floatBits(ir, call[0]);
  IrValue result = ir.i1(false);
  const auto include = [&](unsigned classBit, uint64_t first, uint64_t count) {
    if ((classes >> classBit & 1) == 0) return;
    result = ir.binary(LLVMOr, ir.compare(LLVMIntULT, ir.binary(LLVMSub, bits, first), count), result);
  };
  for (const uint64_t side : {uint64_t{0}, sign}) {
    include(0, side + infinity + 1, quiet - infinity - 1);
    include(1, side + quiet, sign - quiet);
    // Zero, subnormal, normal and infinite count up from bit 6 when positive, and down from 5 when negative.
    const std::array<uint64_t, 5> bounds = {0, 1, normal, infinity, infinity + 1};
    for (unsigned kind = 0; kind < 4; ++kind) {
      include(side == 0 ? 6 + kind : 5 - kind, side + bounds[kind], bounds[kind + 1] - bounds[kind]);
    }
  }
  return result;
}

IrValue approximation(const Call& call) {
  if (call.bits() != 32) refuse(call.ir, fmt::format("'{}'", nameOf(LLVMGetCalledValue(call.instruction))));
  return keep(call);
}

struct Expansion {
  std::string_view name;
  /// Gives the call itself to keep it.
  IrValue (*expand)(const Call& call);
};

constexpr auto kExpansions = std::to_array<Expansion>({
    {"llvm.spv", keep},
    {"llvm.trap", keep},
    {calls::kHalt, trap},
    {"llvm.lifetime", drop},
    {"llvm.annotation", firstArgument},
    {"llvm.assume", drop},
    {"llvm.experimental.noalias.scope.decl", drop},
    {"llvm.sideeffect", drop},
    {"llvm.debugtrap", drop},
    {"llvm.expect", firstArgument},
    {"llvm.ptrmask", maskPointer},

    {"llvm.smin", extreme<LLVMIntSLT>},
    {"llvm.smax", extreme<LLVMIntSGT>},
    {"llvm.umin", extreme<LLVMIntULT>},
    {"llvm.umax", extreme<LLVMIntUGT>},
    {"llvm.abs", absolute},
    {"llvm.scmp", order<LLVMIntSLT>},
    {"llvm.ucmp", order<LLVMIntULT>},
    {"llvm.sadd.with.overflow", withOverflow<LLVMAdd, true>},
    {"llvm.uadd.with.overflow", withOverflow<LLVMAdd, false>},
    {"llvm.ssub.with.overflow", withOverflow<LLVMSub, true>},
    {"llvm.usub.with.overflow", withOverflow<LLVMSub, false>},
    {"llvm.smul.with.overflow", withOverflow<LLVMMul, true>},
    {"llvm.umul.with.overflow", withOverflow<LLVMMul, false>},
    {"llvm.sadd.sat", saturating<LLVMAdd, true>},
    {"llvm.uadd.sat", saturating<LLVMAdd, false>},
    {"llvm.ssub.sat", saturating<LLVMSub, true>},
    {"llvm.usub.sat", saturating<LLVMSub, false>},
    {"llvm.sshl.sat", saturatingShift<true>},
    {"llvm.ushl.sat", saturatingShift<false>},
    {"llvm.fshl", funnelShift<true>},
    {"llvm.fshr", funnelShift<false>},
    {"llvm.ctpop", onBits<countOnes>},
    {"llvm.ctlz", onBits<countZeros<true>>},
    {"llvm.cttz", onBits<countZeros<false>>},
    {"llvm.bitreverse", onBits<reverseBits>},
    {"llvm.bswap", onBits<reverseBytes>},

    {"llvm.fabs", keep},
    {"llvm.sqrt", keep},
    {"llvm.floor", keep},
    {"llvm.ceil", keep},
    {"llvm.trunc", roundTowardZero},
    {"llvm.rint", keep},
    {"llvm.nearbyint", keep},
    {"llvm.roundeven", keep},
    {"llvm.fma", keep},
    {"llvm.fmuladd", keep},
    {"llvm.minnum", keep},
    {"llvm.maxnum", keep},
    {"llvm.canonicalize", firstArgument},
    {"llvm.copysign", copySign},
    {"llvm.round", roundAway},
    {"llvm.ldexp", scaleByPower},
    {"llvm.is.fpclass", isInClass},
    {"llvm.sin", approximation},
    {"llvm.cos", approximation},
    {"llvm.tan", approximation},
    {"llvm.exp", approximation},
    {"llvm.exp2", approximation},
    {"llvm.log", approximation},
    {"llvm.log2", approximation},
});

}  // namespace

void expandIntrinsics(IrValue function) {
  Builder ir(LLVMGetGlobalParent(function));
  for (IrValue call : instructionsOf(function)) {
    if (LLVMIsAIntrinsicInst(call) == nullptr && !isCallOf(call, calls::kHalt)) continue;
    LLVMPositionBuilderBefore(ir.get(), call);
    const auto* expansion =
        std::ranges::find_if(kExpansions, [&](const Expansion& row) { return isCallOf(call, row.name); });
    if (expansion == kExpansions.end()) refuse(ir, fmt::format("'{}'", nameOf(LLVMGetCalledValue(call))));
    IrValue result = expansion->expand({ir, call});
    if (result == nullptr) {
      LLVMInstructionEraseFromParent(call);
    } else if (result != call) {
      replaceAndErase(call, result);
    }
  }
}

}  // namespace kzig::codegen::legalize
