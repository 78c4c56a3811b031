/// A wide integer becomes words of 64 bits, lowest first. The bits past its width are always zero.
///
/// Carries come from comparisons and products from halves, since not every driver has SPIR-V's instructions
/// for them.

#include <algorithm>
#include <utility>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/types/splitter.h"
#include "codegen/legalize/types/types.h"
#include "support/bug.h"

namespace kzig::codegen::legalize {
namespace {

constexpr unsigned kHalfBits = kWordBits / 2;

size_t wordsIn(unsigned bits) { return (bits + kWordBits - 1) / kWordBits; }

/// From 1 to 64.
unsigned bitsInTopWord(unsigned bits) { return (bits - 1) % kWordBits + 1; }

unsigned operandBits(IrValue user) { return bitsOf(LLVMTypeOf(LLVMGetOperand(user, 0))); }

LLVMIntPredicate asUnsigned(LLVMIntPredicate predicate) {
  switch (predicate) {
    case LLVMIntSLT: return LLVMIntULT;
    case LLVMIntSLE: return LLVMIntULE;
    case LLVMIntSGT: return LLVMIntUGT;
    case LLVMIntSGE: return LLVMIntUGE;
    default: return predicate;
  }
}

class WideSplitter final : public Splitter {
 public:
  using Splitter::Splitter;

 private:
  IrType word() const { return ir.intType(kWordBits); }
  IrValue zero() const { return ir.i64(0); }

  bool splits(IrType type) const override { return isInteger(type) && bitsOf(type) > kWordBits; }

  std::vector<IrType> partTypes(IrType type) const override { return {wordsIn(bitsOf(type)), word()}; }

  Parts splitConstant(IrValue constant) override {
    const unsigned bits = bitsOf(LLVMTypeOf(constant));
    Parts words(wordsIn(bits), zero());
    if (LLVMIsUndef(constant) != 0) return words;
    for (size_t index = 0; index < words.size(); ++index) {
      words[index] = bitField(ir, constant, index * kWordBits, word());
    }
    return words;
  }

  Parts rebuild(IrValue user) override {
    IrType type = LLVMTypeOf(user);
    const LLVMOpcode opcode = opcodeOf(user).value_or(LLVMUserOp1);
    switch (opcode) {
      case LLVMLoad: return load(bitsOf(type), placeOf(user));
      case LLVMStore: store(operandParts(user, 0), operandBits(user), placeOf(user)); return {};
      case LLVMICmp: return {compare(user)};
      case LLVMTrunc:
      case LLVMZExt: return resize(unsignedWords(LLVMGetOperand(user, 0)), zero(), type);
      case LLVMSExt: {
        const Parts words = signedWords(LLVMGetOperand(user, 0));
        return resize(words, signOf(words), type);
      }
      case LLVMPtrToInt: return resize({ir.cast(opcode, LLVMGetOperand(user, 0), word())}, zero(), type);
      case LLVMIntToPtr: return {ir.cast(opcode, operandParts(user, 0).front(), type)};
      case LLVMShl:
      case LLVMLShr:
      case LLVMAShr: return resize(shift(user, opcode), zero(), type);
      case LLVMAnd:
      case LLVMOr:
      case LLVMXor:
      case LLVMAdd:
      case LLVMSub:
      case LLVMMul: {
        const Parts left = operandParts(user, 0);
        return resize(binary(opcode, left, operandParts(user, 1)), zero(), type);
      }
      default: bug("an operation on a wide integer has not been expanded");
    }
  }

  // ---- Widths

  /// These two take an integer of any width.
  Parts unsignedWords(IrValue value) {
    Parts words = partsOf(value);
    words.back() = ir.resize(words.back(), word());
    return words;
  }

  Parts signedWords(IrValue value) {
    Parts words = partsOf(value);
    IrValue top = ir.resize(words.back(), ir.intType(bitsInTopWord(bitsOf(LLVMTypeOf(value)))));
    words.back() = ir.resize(top, word(), /*isSigned=*/true);
    return words;
  }

  IrValue signOf(const Parts& words) { return ir.binary(LLVMAShr, words.back(), kWordBits - 1); }

  /// The parts of a `type` of any width, cut from `words` followed by any number of `fill`.
  Parts resize(Parts words, IrValue fill, IrType type) {
    if (!splits(type)) return {ir.resize(words.front(), type)};
    words.resize(wordsIn(bitsOf(type)), fill);
    const unsigned topBits = bitsInTopWord(bitsOf(type));
    if (topBits < kWordBits) words.back() = ir.binary(LLVMAnd, words.back(), (uint64_t{1} << topBits) - 1);
    return words;
  }

  // ---- Memory

  IrType storedType(unsigned bits, size_t index) const {
    return index + 1 < wordsIn(bits) ? word() : ir.intType(bitsInTopWord(bits));
  }

  Parts load(unsigned bits, const Place& place) {
    Parts words(wordsIn(bits));
    for (size_t index = 0; index < words.size(); ++index) {
      words[index] = ir.resize(ir.load(storedType(bits, index), ir.at(place, index * kWordBits / 8)), word());
    }
    return words;
  }

  void store(const Parts& words, unsigned bits, const Place& place) {
    for (size_t index = 0; index < words.size(); ++index) {
      IrValue stored = ir.resize(words[index], storedType(bits, index));
      ir.store(stored, ir.at(place, index * kWordBits / 8));
    }
  }

  // ---- Arithmetic

  /// The highest word in which the two differ decides.
  IrValue compare(IrValue user) {
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(user);
    const LLVMIntPredicate below = asUnsigned(predicate);
    const auto wordsOf = [&](IrValue value) {
      return below == predicate ? partsOf(value) : signedWords(value);
    };
    const Parts a = wordsOf(LLVMGetOperand(user, 0));
    const Parts b = wordsOf(LLVMGetOperand(user, 1));
    IrValue result = ir.compare(below, a[0], b[0]);
    for (size_t index = 1; index < a.size(); ++index) {
      IrValue here = ir.compare(index + 1 == a.size() ? predicate : below, a[index], b[index]);
      result = ir.select(ir.compare(LLVMIntEQ, a[index], b[index]), result, here);
    }
    return result;
  }

  Parts binary(LLVMOpcode opcode, Parts a, const Parts& b) {
    if (opcode == LLVMMul) return multiply(a, b);
    IrValue carry = zero();
    for (size_t index = 0; index < a.size(); ++index) {
      if (opcode == LLVMAdd || opcode == LLVMSub) {
        IrValue before = std::exchange(carry, zero());
        a[index] = withCarry(opcode, withCarry(opcode, a[index], b[index], carry), before, carry);
      } else {
        a[index] = ir.binary(opcode, a[index], b[index]);
      }
    }
    return a;
  }

  /// Adds or subtracts two words, and adds 1 to `carry` if the result wraps.
  IrValue withCarry(LLVMOpcode opcode, IrValue a, IrValue b, IrValue& carry) {
    if (b == zero()) return a;
    if (a == zero() && opcode == LLVMAdd) return b;
    IrValue result = ir.binary(opcode, a, b);
    IrValue wraps = ir.compare(LLVMIntULT, opcode == LLVMAdd ? result : a, b);
    carry = ir.binary(LLVMAdd, carry, ir.resize(wraps, word()));
    return result;
  }

  IrValue highProduct(IrValue a, IrValue b) {
    const auto low = [&](IrValue value) { return ir.binary(LLVMAnd, value, UINT32_MAX); };
    const auto high = [&](IrValue value) { return ir.binary(LLVMLShr, value, kHalfBits); };
    IrValue aLow = low(a);
    IrValue aHigh = high(a);
    IrValue bLow = low(b);
    IrValue bHigh = high(b);
    const auto multiplyAdd = [&](IrValue x, IrValue y, IrValue addend) {
      return ir.binary(LLVMAdd, ir.binary(LLVMMul, x, y), addend);
    };
    IrValue first = multiplyAdd(aHigh, bLow, high(ir.binary(LLVMMul, aLow, bLow)));
    IrValue second = high(multiplyAdd(aLow, bHigh, low(first)));
    return ir.binary(LLVMAdd, multiplyAdd(aHigh, bHigh, high(first)), second);
  }

  Parts multiply(const Parts& a, const Parts& b) {
    Parts sum(a.size(), zero());
    for (size_t row = 0; row < a.size(); ++row) {
      IrValue carry = zero();
      for (size_t column = 0; row + column < a.size(); ++column) {
        const bool isZero = a[row] == zero() || b[column] == zero();
        IrValue low = isZero ? zero() : ir.binary(LLVMMul, a[row], b[column]);
        IrValue before = std::exchange(carry, isZero ? zero() : highProduct(a[row], b[column]));
        IrValue& total = sum[row + column];
        total = withCarry(LLVMAdd, withCarry(LLVMAdd, total, low, carry), before, carry);
      }
    }
    return sum;
  }

  // ---- Shifts

  Parts shift(IrValue user, LLVMOpcode opcode) {
    IrValue amount = operandParts(user, 1).front();
    Parts words = opcode == LLVMAShr ? signedWords(LLVMGetOperand(user, 0)) : operandParts(user, 0);
    IrValue fill = opcode == LLVMAShr ? signOf(words) : zero();
    // From here on, bits move towards the front.
    const bool isLeft = opcode == LLVMShl;
    if (isLeft) std::ranges::reverse(words);
    words = moveBits(moveWords(words, ir.binary(LLVMUDiv, amount, kWordBits), fill),
                     ir.binary(LLVMAnd, amount, kWordBits - 1), fill, isLeft);
    if (isLeft) std::ranges::reverse(words);
    return words;
  }

  /// Takes a step for each bit of `distance`.
  Parts moveWords(Parts words, IrValue distance, IrValue fill) {
    for (ptrdiff_t step = 1; step < std::ssize(words); step *= 2) {
      IrValue moves = ir.compare(LLVMIntNE, ir.binary(LLVMAnd, distance, step), 0);
      if (moves == ir.i1(false)) continue;
      Parts moved(words.begin() + step, words.end());
      moved.resize(words.size(), fill);
      words = moves == ir.i1(true) ? moved : selectParts(moves, moved, words);
    }
    return words;
  }

  Parts moveBits(Parts words, IrValue distance, IrValue fill, bool isLeft) {
    if (distance == zero()) return words;
    const LLVMOpcode forwards = isLeft ? LLVMShl : LLVMLShr;
    const LLVMOpcode backwards = isLeft ? LLVMLShr : LLVMShl;
    // The next word goes back in two steps, because one of 64 bits is undefined.
    IrValue rest = ir.binary(LLVMXor, distance, kWordBits - 1);
    for (size_t index = 0; index < words.size(); ++index) {
      IrValue next = index + 1 < words.size() ? words[index + 1] : fill;
      IrValue incoming = ir.binary(backwards, ir.binary(backwards, next, 1), rest);
      words[index] = ir.binary(LLVMOr, ir.binary(forwards, words[index], distance), incoming);
    }
    return words;
  }
};

}  // namespace

void splitWideIntegers(IrValue function) { WideSplitter(function).run(); }

}  // namespace kzig::codegen::legalize
