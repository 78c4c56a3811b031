// The instructions that help a few steps of Newton's method to a correctly rounded quotient, and the one that
// helps to reduce an angle.
//
// `v_div_scale` moves the numerator or the denominator away from the ends of the range, and flags the cases
// in which that changes the quotient. `v_div_fmas`, the last step, undoes the change before it rounds.
//
// The manuals' pseudocode cannot be taken to the letter, since it would not divide. It has `v_div_fmas` scale
// only up, and by another amount than `v_div_scale`; it scales up a denominator that is too large already;
// and `v_div_fixup` looks for an overflow in the wrong operand. These rows follow the stated purpose there.

#include <mpfr.h>

#include "sim/gcn/floats.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

/// The power of two by which operands are scaled.
template <typename T>
constexpr i32 kScale = sizeof(T) == 4 ? 64 : 128;
/// The difference of exponents from which a quotient counts as near to overflow.
template <typename T>
constexpr i32 kLargeQuotient = sizeof(T) == 4 ? 96 : 768;
/// The exponent up to which a numerator's remainders would be subnormal.
template <typename T>
constexpr i32 kTinyNumerator = sizeof(T) == 4 ? 23 : 53;

/// `value` is the denominator or the numerator.
template <typename T>
Flagged<T> scaleForDivision(T value, T denominator, T numerator) {
  using Limits = std::numeric_limits<T>;
  if (numerator == 0 || denominator == 0) return {Limits::quiet_NaN(), false};
  const T up = value * static_cast<T>(sizeof(T) == 4 ? 0x1p64 : 0x1p128);
  const T down = value * static_cast<T>(sizeof(T) == 4 ? 0x1p-64 : 0x1p-128);
  if (exponentOf(numerator) - exponentOf(denominator) >= kLargeQuotient<T>)
    return {value == denominator ? up : value, true};
  if (exponentOf(denominator) == 0) return {up, false};
  const bool isQuotientTiny = std::abs(numerator / denominator) < Limits::min();
  if (std::abs(denominator) > 1 / Limits::min())
    return {!isQuotientTiny || value == denominator ? down : value, isQuotientTiny};
  if (isQuotientTiny) return {value == numerator ? up : value, true};
  return {exponentOf(numerator) <= kTinyNumerator<T> ? up : value, false};
}

template <typename T>
[[gnu::noinline]] T unscaled(T a, T b, T quotient) {
  const T sum = std::fma(a, b, quotient);
  if (std::abs(quotient) >= 2) return std::ldexp(sum, kScale<T>);
  // The result may be subnormal. So that it is rounded once, the sum leans the way of what it has lost.
  const T lost = std::fma(a, b, quotient - sum);
  const long double leaning = lost == 0 ? sum : std::nextafterl(sum, std::copysign(HUGE_VALL, lost));
  return static_cast<T>(std::ldexp(leaning, -kScale<T>));
}

/// Puts right the cases that Newton's method cannot deal with.
template <typename T>
T fixQuotient(T quotient, T denominator, T numerator) {
  if (isNan(numerator)) return quieted(numerator);
  if (isNan(denominator)) return quieted(denominator);
  if ((denominator == 0 && numerator == 0) || (!isFinite(denominator) && !isFinite(numerator)))
    return fromBits<T>(kSignBit<T> | kInfinityBits<T> | kQuietBit<T>);
  const i32 leastExponent = -(exponentOf(T{1}) + static_cast<i32>(kFractionBits<T>));
  BitsOf<T> magnitude = std::min(magnitudeOf(quotient), kInfinityBits<T>);
  if (!isFinite(denominator) || numerator == 0 ||
      exponentOf(numerator) - exponentOf(denominator) < leastExponent)
    magnitude = 0;
  if (denominator == 0 || !isFinite(numerator)) magnitude = kInfinityBits<T>;
  return fromBits<T>(magnitude | (hasSign(numerator) != hasSign(denominator) ? kSignBit<T> : 0));
}

constexpr u32 kTwoOverPiBits = 1201;

/// The bits after the point, from the first.
std::vector<bool> bitsOfTwoOverPi() {
  MPFR_DECL_INIT(rest, kTwoOverPiBits + 64);
  mpfr_const_pi(rest, MPFR_RNDN);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
  std::vector<bool> bits;
  while (bits.size() < kTwoOverPiBits) {
    mpfr_mul_2ui(rest, rest, 1, MPFR_RNDN);
    bits.push_back(mpfr_cmp_ui(rest, 1) >= 0);
    mpfr_frac(rest, rest, MPFR_RNDN);
  }
  return bits;
}

/// 53 bits of 2/pi, after those whose product with the angle is a whole number of turns.
f64 segmentOfTwoOverPi(f64 angle, u32 segment) {
  static const std::vector<bool> kBits = bitsOfTwoOverPi();
  constexpr i32 kSegmentBits = 53;
  const i32 first = static_cast<i32>(segment % 32) * kSegmentBits + std::max(exponentOf(angle) - 1077, 0);
  u64 bits = 0;
  for (i32 index = first; index < first + kSegmentBits; ++index)
    bits = bits << 1U | (index < std::ssize(kBits) && kBits[index] ? 1 : 0);
  return std::ldexp(static_cast<f64>(bits), (exponentOf(angle) >= 1968 ? 128 : 0) - kSegmentBits - first);
}

template <typename T>
void addType(Table& table, const std::string& type) {
  add(table, "v_div_scale_" + type, [](T a, T b, T c) { return scaleForDivision(a, b, c); });
  add(table, "v_div_fmas_" + type,
      [](T a, T b, T c, bool isScaled) { return isScaled ? unscaled(a, b, c) : std::fma(a, b, c); });
  add(table, "v_div_fixup_" + type, [](T a, T b, T c) { return fixQuotient(a, b, c); });
}

}  // namespace

void addDivisionRows(Table& table) {
  addType<f32>(table, "f32");
  addType<f64>(table, "f64");
  addSerial(table, "v_div_fixup_f16 v_div_fixup_legacy_f16",
            [](f16 a, f16 b, f16 c) { return fixQuotient(a, b, c); });
  addSerial(table, "v_trig_preop_f64",
            [](f64 angle, u32 segment) { return segmentOfTwoOverPi(angle, segment); });
}

}  // namespace kzig::sim::gcn
