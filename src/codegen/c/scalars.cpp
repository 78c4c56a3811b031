#include "codegen/c/scalars.h"

#include <algorithm>
#include <bit>

#include "support/split_join.h"

namespace kzig::codegen::c {
namespace {

uint32_t bitsOf(Type type) { return integerOf(type).bits(); }

bool isSigned(Type type) { return integerOf(type).isSigned(); }

bool isWide(Type type) { return bitsOf(type) > kNativeBits; }

/// The width of a C type that holds `type`, and that C does not promote to `int`.
uint32_t workingBits(Type type) { return std::bit_ceil(std::max(bitsOf(type), 32U)); }

/// Decimal is easier to read for counts, and hexadecimal for masks.
std::string wordText(uint64_t word) {
  return word < 0xff'ffff ? std::to_string(word) : fmt::format("{:#x}", word);
}

Expression nativeLiteral(uint32_t width, bool hasSign, const BigInt& value) {
  if (width == 128) {
    const std::vector<uint64_t> words = value.toWords(width);
    const std::string bits =
        words[1] == 0 ? wordText(words[0]) : fmt::format("KZ_U128({:#x}, {:#x})", words[1], words[0]);
    return fmt::format("({}128){}", hasSign ? 'i' : 'u', bits);
  }
  const std::string suffix = fmt::format("{}{}", hasSign ? "" : "u", width == 64 ? "l" : "");
  if (!value.isNegative()) return wordText(value.lowWord()) + suffix;
  // C has no negative literals, and the least value's magnitude does not fit its type.
  if (value == BigInt::minOf(width, true)) return fmt::format("(-{}{} - 1)", (~value).lowWord(), suffix);
  return fmt::format("(-{}{})", (-value).lowWord(), suffix);
}

}  // namespace

bool isExactInteger(Type type) { return !isWide(type) && bitsOf(type) == 8 * type.size(); }

Scalar Scalars::integer(Type type, const BigInt& value) {
  if (!isWide(type))
    return {type, nativeLiteral(workingBits(type), isSigned(type) || bitsOf(type) <= 16, value)};
  std::vector<uint64_t> words = value.toWords(8 * type.size());
  while (words.size() > 1 && words.back() == 0) words.pop_back();
  std::vector<std::string> limbs;
  std::ranges::transform(words, std::back_inserter(limbs), wordText);
  return {type, fmt::format("(({}){{{{{}}}}})", types_.name(type), join(limbs, ", "))};
}

bool Scalars::isPlainFloat(Float value) {
  return value.isFinite() && Float::fromDouble(value.toDouble()) == value;
}

Expression Scalars::floating(Type type, Float value) {
  if (!isPlainFloat(value)) {
    return bitCast(integer(pool_.intType(type.bits(), false), value.toBits(type.floatFormat())), type);
  }
  std::string digits = fmt::format("{}", value.toDouble());
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return fmt::format("({}){}", types_.name(type), digits);
}

Scalar Scalars::wrap(Type type, const Expression& bits) {
  const std::string& name = types_.name(type);
  if (bitsOf(type) == 0) return {type, "0"};
  if (isExactInteger(type)) return {type, fmt::format("({}){}", name, bits)};
  if (isSigned(type)) {
    return {type,
            fmt::format("({})KZ_SIGN_EXTEND({}, {}, {})", name, workingBits(type), bitsOf(type), bare(bits))};
  }
  return {type, fmt::format("({})({} & {})", name, bits, bound(type, true).text)};
}

Expression Scalars::normalize(Type type, const Expression& stored) {
  if (!integerOf(type) || bitsOf(type) == 8 * type.size()) return stored;
  return isWide(type) ? fmt::format("{}_wrap({})", types_.name(type), bare(stored)) : wrap(type, stored).text;
}

Scalar Scalars::bound(Type type, bool isUpper) {
  return integer(type, (isUpper ? BigInt::maxOf : BigInt::minOf)(bitsOf(type), isSigned(type)));
}

/// The operand in a type whose arithmetic wraps around.
Expression Scalars::unsignedOperand(const Scalar& a) {
  if (!isSigned(a.type) && bitsOf(a.type) > 16) return a.text;
  return fmt::format("(u{}){}", workingBits(a.type), a.text);
}

Scalar Scalars::binary(const Operator& operation, const Scalar& a, const Scalar& b) {
  const Type type = a.type;
  const std::string& name = types_.name(type);
  const bool isChoice = operation == kMin || operation == kMax;
  if (isChoice && !type.isFloat()) {
    return {type, fmt::format("({} ? {} : {})", compare(operation.symbol, a, b), a.text, b.text)};
  }
  if (type.isFloat() ? isChoice || operation == kRem : isWide(type)) {
    return {type, fmt::format("{}_{}({}, {})", name, operation.name, bare(a.text), bare(b.text))};
  }
  if (type.isFloat() || !operation.canOverflow) {
    const Expression result = fmt::format("({} {} {})", a.text, operation.symbol, b.text);
    return {type, type.size() < 4 ? fmt::format("({}){}", name, result) : result};
  }
  const Expression result =
      fmt::format("({} {} {})", unsignedOperand(a), operation.symbol, unsignedOperand(b));
  const bool isAlreadyWrapped = !isSigned(type) && bitsOf(type) == workingBits(type);
  return isAlreadyWrapped ? Scalar{type, result} : wrap(type, result);
}

Expression Scalars::overflows(const Operator& operation, const Scalar& a, const Scalar& b) {
  const Type type = a.type;
  if (bitsOf(type) == 0) return "0";
  const auto differsIn = [&](uint32_t bits) {
    const Type roomy = pool_.intType(bits, isSigned(type));
    return compare("!=", resize(binary(operation, a, b), roomy),
                   binary(operation, resize(a, roomy), resize(b, roomy)));
  };
  if (isWide(type)) return differsIn(operation == kMul ? 2 * bitsOf(type) : bitsOf(type) + 1);
  Expression leavesCType = fmt::format("__builtin_{}_overflow({}, {}, &({}){{0}})", operation.name, a.text,
                                       b.text, types_.name(type));
  if (isExactInteger(type)) return leavesCType;
  const Expression leavesWidth = differsIn(8 * type.size());
  return operation == kMul ? fmt::format("({} || {})", leavesCType, leavesWidth) : leavesWidth;
}

Expression Scalars::isNegative(const Scalar& a) { return compare("<", a, integer(a.type, 0)); }

Expression Scalars::limit(Type type, const Expression& isNegative) {
  if (!isSigned(type)) return bound(type, true).text;
  return fmt::format("({} ? {} : {})", isNegative, bound(type, false).text, bound(type, true).text);
}

Expression Scalars::saturating(const Operator& operation, const Scalar& a, const Scalar& b) {
  const Expression isBelow =
      operation == kMul ? fmt::format("({} != {})", isNegative(a), isNegative(b)) : isNegative(a);
  const Expression nearest =
      operation == kSub && !isSigned(a.type) ? bound(a.type, false).text : limit(a.type, isBelow);
  return fmt::format("({} ? {} : {})", overflows(operation, a, b), nearest, binary(operation, a, b).text);
}

Expression Scalars::compare(std::string_view relation, const Scalar& a, const Scalar& b) {
  if (a.type.isAddress()) return fmt::format("((u64){} {} (u64){})", a.text, relation, b.text);
  if (a.type.hasRuntimeBits() && !a.type.isFloat() && isWide(a.type)) {
    return fmt::format("({}_compare({}, {}) {} 0)", types_.name(a.type), a.text, b.text, relation);
  }
  return fmt::format("({} {} {})", a.text, relation, b.text);
}

Expression Scalars::bitNot(const Scalar& a) {
  if (a.type.isBool()) return fmt::format("(!{})", a.text);
  return binary(kXor, a, isSigned(a.type) ? integer(a.type, -1) : bound(a.type, true)).text;
}

Expression Scalars::abs(const Scalar& a, Type result) {
  if (a.type.isFloat()) return fmt::format("{}_abs({})", types_.name(a.type), bare(a.text));
  const Scalar bits = resize(a, result);
  return fmt::format("({} ? {} : {})", isNegative(a), binary(kSub, integer(result, 0), bits).text, bits.text);
}

Scalar Scalars::shiftLeft(const Scalar& a, const Scalar& amount) {
  const Expression count = bitsOf(amount.type) > 32 ? resize(amount, pool_.u32).text : amount.text;
  if (isWide(a.type)) return {a.type, fmt::format("{}_shl({}, {})", types_.name(a.type), a.text, count)};
  return wrap(a.type, fmt::format("({} << {})", unsignedOperand(a), count));
}

Scalar Scalars::shiftRight(const Scalar& a, const Scalar& amount) {
  const Expression count = bitsOf(amount.type) > 32 ? resize(amount, pool_.u32).text : amount.text;
  if (isWide(a.type)) return {a.type, fmt::format("{}_shr({}, {})", types_.name(a.type), a.text, count)};
  return {a.type, fmt::format("({})({} >> {})", types_.name(a.type), a.text, count)};
}

/// Shifting by one less than the width loses a bit of all but 0, 1 and -1, and the last two then saturate
/// only if they are shifted further.
Expression Scalars::shiftLeftSaturating(const Scalar& a, const Scalar& amount) {
  const Scalar roomy = resize(amount, bitsOf(amount.type) < 32 ? pool_.u32 : amount.type);
  const Scalar largest = integer(roomy.type, bitsOf(a.type) - 1);
  const Scalar count = binary(kMin, roomy, largest);
  const Scalar shifted = shiftLeft(a, count);
  return fmt::format("(({} && {}) || {} ? {} : {})", compare(">", roomy, largest),
                     compare("!=", a, integer(a.type, 0)), compare("!=", shiftRight(shifted, count), a),
                     limit(a.type, isNegative(a)), shifted.text);
}

/// Calls the support header's function on the bits of `a`.
Scalar Scalars::bitFunction(std::string_view name, const Scalar& a, Type wideResult) {
  const Scalar bits = resize(a, pool_.intType(bitsOf(a.type), false));
  if (isWide(a.type))
    return {wideResult, fmt::format("{}_{}({})", types_.name(bits.type), name, bare(bits.text))};
  const uint32_t width = std::max(workingBits(a.type), 64U);
  return {pool_.intType(width, false),
          fmt::format("kz_{}{}({}, {})", name, width, bare(bits.text), bitsOf(a.type))};
}

Expression Scalars::countBits(std::string_view name, const Scalar& a, Type result) {
  return resize(bitFunction(name, a, pool_.u32), result).text;
}

Expression Scalars::reverse(std::string_view name, const Scalar& a) {
  return resize(bitFunction(name, a, pool_.intType(bitsOf(a.type), false)), a.type).text;
}

Scalar Scalars::resize(const Scalar& a, Type to) {
  if (bitsOf(a.type) == 0) return integer(to, 0);
  if (bitsOf(a.type) == bitsOf(to) && isSigned(a.type) == isSigned(to)) return {to, a.text};
  if (isWide(to)) {
    const std::string limbs = isWide(a.type) ? fmt::format("{}.limb, {}", a.text, a.type.size() / 8)
                                             : fmt::format("KZ_LIMBS({}), 2", a.text);
    return {to, fmt::format("{}_resize({}, {:d})", types_.name(to), limbs, isSigned(a.type))};
  }
  if (isWide(a.type)) return wrap(to, fmt::format("KZ_LOW_128({}.limb)", a.text));
  const bool alwaysFits = bitsOf(a.type) < bitsOf(to) && (isSigned(to) || !isSigned(a.type));
  return alwaysFits ? Scalar{to, fmt::format("({}){}", types_.name(to), a.text)} : wrap(to, a.text);
}

Scalar Scalars::convert(const Scalar& a, Type to) {
  if (!a.type.isFloat() && !to.isFloat()) return resize(a, to);
  const std::string& name = types_.name(to);
  if (!to.isFloat() && isWide(to)) return {to, fmt::format("{}_from_float((f128){})", name, a.text)};
  if (!a.type.isFloat() && isWide(a.type)) {
    return {to, fmt::format("{}_from_scaled({}_scale({}))", name, types_.name(a.type), bare(a.text))};
  }
  return {to, fmt::format("({}){}", name, a.text)};
}

Expression Scalars::bitCast(const Scalar& a, Type to) {
  if (a.type.isFloat() == to.isFloat()) return convert(a, to).text;
  return normalize(to, fmt::format("KZ_BIT_CAST({}, {}, {})", types_.name(to), types_.name(a.type), a.text));
}

}  // namespace kzig::codegen::c
