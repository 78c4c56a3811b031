// MPFR computes each result to more bits than any format has, and records in the last bit whether it was
// exact. Rounding such a number gives what rounding the exact result would. So `Layout::encode` is the one
// place that rounds, and the only one that knows about subnormals and overflow.

#include "support/float.h"

#include <mpfr.h>

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>

#include "support/bug.h"
#include "support/hash.h"

namespace kzig {
namespace {

static_assert(std::is_trivially_copyable_v<Float>);

/// At least two more than the 113 bits of f128, and few enough for `UInt128`.
constexpr int kWorkingPrecision = 120;

constexpr UInt128 bit(int64_t index) { return UInt128{1} << index; }
constexpr UInt128 lowBits(UInt128 value, int64_t count) { return value & (bit(count) - 1); }
constexpr uint64_t lowHalf(UInt128 value) { return static_cast<uint64_t>(value); }
constexpr uint64_t highHalf(UInt128 value) { return static_cast<uint64_t>(value >> 64); }
constexpr UInt128 fromHalves(uint64_t high, uint64_t low) { return (UInt128{high} << 64) | low; }

constexpr int bitWidth(UInt128 value) {
  return highHalf(value) != 0 ? 128 - std::countl_zero(highHalf(value))
                              : 64 - std::countl_zero(lowHalf(value));
}

UInt128 low128(const BigInt& value) { return fromHalves((value >> 64).lowWord(), value.lowWord()); }

/// `value / 2^count` to the nearest integer, with ties to even. `value` is below 2^127.
UInt128 shiftRightRounded(UInt128 value, int64_t count) {
  if (count <= 0) return value << -count;
  if (count >= 128) return 0;
  const UInt128 kept = value >> count;
  const UInt128 lost = lowBits(value, count);
  const UInt128 half = bit(count - 1);
  return lost > half || (lost == half && (kept & 1) != 0) ? kept + 1 : kept;
}

/// The finite number `significand * 2^exponent`, with a sign.
struct Finite {
  bool isNegative;
  UInt128 significand;
  int64_t exponent;
};

/// An IEEE encoding: sign, biased exponent, and the significand without its leading bit.
struct Layout {
  int exponentBits;
  int fractionBits;

  constexpr int64_t maxExponent() const { return (int64_t{1} << (exponentBits - 1)) - 1; }
  constexpr int64_t minExponent() const { return 1 - maxExponent(); }
  constexpr UInt128 signBit() const { return bit(exponentBits + fractionBits); }
  constexpr UInt128 quietBit() const { return bit(fractionBits - 1); }
  constexpr UInt128 infinity() const { return signBit() - bit(fractionBits); }

  UInt128 sign(bool isNegative) const { return isNegative ? signBit() : 0; }
  bool isNegative(UInt128 bits) const { return (bits & signBit()) != 0; }
  UInt128 magnitude(UInt128 bits) const { return bits & (signBit() - 1); }
  UInt128 fraction(UInt128 bits) const { return lowBits(bits, fractionBits); }
  bool isFinite(UInt128 bits) const { return magnitude(bits) < infinity(); }

  /// `bits` encodes a finite number.
  Finite decode(UInt128 bits) const {
    const auto biased = static_cast<int64_t>(magnitude(bits) >> fractionBits);
    const UInt128 leading = biased != 0 ? bit(fractionBits) : 0;
    const int64_t scale = std::max(biased - maxExponent(), minExponent());
    return {isNegative(bits), leading | fraction(bits), scale - fractionBits};
  }

  /// The nearest value, with ties to even.
  UInt128 encode(const Finite& number) const {
    if (number.significand == 0) return sign(number.isNegative);
    const int64_t scale = std::max(number.exponent + bitWidth(number.significand) - 1, minExponent());
    if (scale > maxExponent()) return sign(number.isNegative) | infinity();
    const UInt128 rounded = shiftRightRounded(number.significand, scale - fractionBits - number.exponent);
    // The leading bit, which a subnormal lacks, adds one to the exponent field. A carry out of the
    // rounding adds another, which makes infinity if the field is then full.
    const UInt128 exponentField = static_cast<UInt128>(scale - minExponent()) << fractionBits;
    return sign(number.isNegative) | (exponentField + rounded);
  }
};

/// In the order of `FloatFormat`. The integer bit of f80 exists only for `toBits` and `fromBits`.
constexpr std::array<Layout, 5> kLayouts = {{{5, 10}, {8, 23}, {11, 52}, {15, 63}, {15, 112}}};

constexpr Layout layoutOf(FloatFormat format) { return kLayouts[static_cast<size_t>(format)]; }

constexpr Layout kDouble = layoutOf(FloatFormat::f64);
constexpr Layout kExtended = layoutOf(FloatFormat::f80);
constexpr Layout kQuad = layoutOf(FloatFormat::f128);

/// Converts between encodings. A NaN keeps the high end of its payload.
UInt128 recode(UInt128 bits, Layout from, Layout to) {
  if (from.isFinite(bits)) return to.encode(from.decode(bits));
  const int growth = to.fractionBits - from.fractionBits;
  const UInt128 payload = from.fraction(bits);
  UInt128 kept = growth >= 0 ? payload << growth : payload >> -growth;
  if (payload != 0 && kept == 0) kept = to.quietBit();
  return to.sign(from.isNegative(bits)) | to.infinity() | kept;
}

/// The binary128 encoding of the value of `format` that is nearest to `number`.
UInt128 roundTo(FloatFormat format, const Finite& number) {
  return recode(layoutOf(format).encode(number), layoutOf(format), kQuad);
}

/// Makes the leading bit of an f80 explicit, as the x87 stores it.
UInt128 insertIntegerBit(UInt128 bits) {
  const UInt128 signAndExponent = bits >> kExtended.fractionBits;
  const bool isSet = lowBits(signAndExponent, kExtended.exponentBits) != 0;
  return (signAndExponent << 64) | (isSet ? bit(kExtended.fractionBits) : 0) | kExtended.fraction(bits);
}

UInt128 removeIntegerBit(UInt128 bits) {
  const UInt128 implicit = (UInt128{highHalf(bits)} << kExtended.fractionBits) | kExtended.fraction(bits);
  if (!kExtended.isFinite(implicit)) return implicit;
  Finite number = kExtended.decode(implicit);
  number.significand = lowHalf(bits);
  return kExtended.encode(number);
}

/// Every MPFR call rounds this way; see the top of the file.
constexpr mpfr_rnd_t kTruncate = MPFR_RNDZ;

/// MPFR keeps constants such as pi for each thread, and asks that they be freed before the thread ends.
struct MpfrCacheOwner {
  ~MpfrCacheOwner() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

/// An MPFR number of the working precision, which lives for one operation.
class Real {
 public:
  Real() {
    static thread_local const MpfrCacheOwner kCacheOwner;
    mpfr_init2(number_, kWorkingPrecision);
  }

  explicit Real(UInt128 quad) : Real() {
    if (kQuad.isFinite(quad)) {
      const Finite finite = kQuad.decode(quad);
      mpfr_set_ui_2exp(number_, highHalf(finite.significand), 64, kTruncate);
      mpfr_add_ui(number_, number_, lowHalf(finite.significand), kTruncate);
      mpfr_mul_2si(number_, number_, finite.exponent, kTruncate);
    } else if (kQuad.fraction(quad) == 0) {
      mpfr_set_inf(number_, 1);
    } else {
      mpfr_set_nan(number_);
    }
    mpfr_setsign(number_, number_, kQuad.isNegative(quad), kTruncate);
  }

  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(number_); }

  mpfr_ptr get() { return number_; }

  /// The result as binary128. `ternary` is what the call that computed it returned: 0 if it is exact.
  UInt128 finish(int ternary, FloatFormat format) const {
    if (mpfr_nan_p(number_)) return kQuad.infinity() | kQuad.quietBit();
    const bool isNegative = mpfr_signbit(number_);
    if (mpfr_inf_p(number_)) return kQuad.sign(isNegative) | kQuad.infinity();
    if (mpfr_zero_p(number_)) return kQuad.sign(isNegative);

    mpz_t digits;
    mpz_init(digits);
    const int64_t exponent = mpfr_get_z_2exp(digits, number_);
    const UInt128 significand = fromHalves(mpz_getlimbn(digits, 1), mpz_getlimbn(digits, 0));
    mpz_clear(digits);
    return roundTo(format, {isNegative, significand | (ternary != 0 ? 1 : 0), exponent});
  }

 private:
  mpfr_t number_;
};

/// Calls an MPFR function on binary128 operands.
template <typename Function, typename... Quads>
UInt128 compute(FloatFormat format, Function function, Quads... operands) {
  Real result;
  const int ternary = function(result.get(), Real(operands).get()..., kTruncate);
  return result.finish(ternary, format);
}

using UnaryFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

UnaryFunction mpfrFunction(FloatFunction function) {
  switch (function) {
    case FloatFunction::sqrt: return mpfr_sqrt;
    case FloatFunction::sin: return mpfr_sin;
    case FloatFunction::cos: return mpfr_cos;
    case FloatFunction::tan: return mpfr_tan;
    case FloatFunction::exp: return mpfr_exp;
    case FloatFunction::exp2: return mpfr_exp2;
    case FloatFunction::log: return mpfr_log;
    case FloatFunction::log2: return mpfr_log2;
    case FloatFunction::log10: return mpfr_log10;
    case FloatFunction::floor: return mpfr_rint_floor;
    case FloatFunction::ceil: return mpfr_rint_ceil;
    case FloatFunction::trunc: return mpfr_rint_trunc;
    case FloatFunction::round: return mpfr_rint_round;
  }
  bug("unknown float function");
}

/// The first `count` significant digits of a positive number, written out with no exponent.
std::string positionalText(UInt128 quad, size_t count, mpfr_rnd_t rounding) {
  mpfr_exp_t point = 0;
  std::string digits(count + 8, '\0');  // MPFR asks for spare room.
  mpfr_get_str(digits.data(), &point, 10, count, Real(quad).get(), rounding);
  digits.resize(count);

  if (point <= 0) return "0." + std::string(-point, '0') + digits;
  const auto wholeDigits = static_cast<size_t>(point);
  return wholeDigits < count ? digits.insert(wholeDigits, ".") : digits.append(wholeDigits - count, '0');
}

}  // namespace

uint32_t bitsOf(FloatFormat format) {
  return bitWidth(layoutOf(format).signBit()) + (format == FloatFormat::f80 ? 1 : 0);
}

uint32_t precisionOf(FloatFormat format) { return layoutOf(format).fractionBits + 1; }

Float Float::infinity() { return Float(kQuad.infinity()); }
Float Float::nan() { return Float(kQuad.infinity() | kQuad.quietBit()); }

bool Float::isNan() const { return kQuad.magnitude(bits_) > kQuad.infinity(); }
bool Float::isInf() const { return kQuad.magnitude(bits_) == kQuad.infinity(); }
bool Float::isFinite() const { return kQuad.isFinite(bits_); }
bool Float::isZero() const { return kQuad.magnitude(bits_) == 0; }
bool Float::isNegative() const { return kQuad.isNegative(bits_); }

bool Float::isInteger() const {
  if (!isFinite()) return false;
  const Finite number = kQuad.decode(bits_);
  return lowBits(number.significand, std::clamp<int64_t>(-number.exponent, 0, kWorkingPrecision)) == 0;
}

std::partial_ordering Float::operator<=>(const Float& other) const {
  if (isNan() || other.isNan()) return std::partial_ordering::unordered;
  const auto rank = [](Float x) {
    const auto magnitude = static_cast<Int128>(kQuad.magnitude(x.bits_));
    return x.isNegative() ? -magnitude : magnitude;
  };
  return rank(*this) <=> rank(other);
}

std::partial_ordering Float::operator<=>(const BigInt& other) const {
  const std::optional<BigInt> whole = toInt();
  if (whole && (*whole != other || isInteger())) return *whole <=> other;
  // What is left over is a fraction, an infinity or a NaN, and its sign decides.
  return *this <=> Float();
}

uint64_t Float::hash() const { return hashMix(hashMix(0, highHalf(bits_)), lowHalf(bits_)); }

Float Float::negate() const { return Float(bits_ ^ kQuad.signBit()); }
Float Float::abs() const { return Float(kQuad.magnitude(bits_)); }

Float Float::add(Float other, FloatFormat format) const {
  return Float(compute(format, mpfr_add, bits_, other.bits_));
}

Float Float::sub(Float other, FloatFormat format) const {
  return Float(compute(format, mpfr_sub, bits_, other.bits_));
}

Float Float::mul(Float other, FloatFormat format) const {
  return Float(compute(format, mpfr_mul, bits_, other.bits_));
}

Float Float::div(Float divisor, FloatFormat format) const {
  return Float(compute(format, mpfr_div, bits_, divisor.bits_));
}

Float Float::mulAdd(Float factor, Float addend, FloatFormat format) const {
  return Float(compute(format, mpfr_fma, bits_, factor.bits_, addend.bits_));
}

Float Float::rem(Float divisor, FloatFormat format) const {
  return Float(compute(format, mpfr_fmod, bits_, divisor.bits_));
}

Float Float::mod(Float divisor, FloatFormat format) const {
  const Float remainder = rem(divisor, format);
  return *this < Float() ? remainder.add(divisor, format).rem(divisor, format) : remainder;
}

Float Float::min(Float other, FloatFormat format) const {
  return Float(compute(format, mpfr_min, bits_, other.bits_));
}

Float Float::max(Float other, FloatFormat format) const {
  return Float(compute(format, mpfr_max, bits_, other.bits_));
}

Float Float::apply(FloatFunction function, Float x, FloatFormat format) {
  return Float(compute(format, mpfrFunction(function), x.bits_));
}

Float Float::convert(FloatFormat format) const {
  const Layout layout = layoutOf(format);
  return Float(recode(recode(bits_, kQuad, layout), layout, kQuad));
}

Float Float::fromInt(const BigInt& value, FloatFormat format) {
  const BigInt magnitude = value.abs();
  const auto dropped =
      std::max<int64_t>(static_cast<int64_t>(magnitude.bitsNeeded(false)) - kWorkingPrecision, 0);
  const bool isExact = magnitude.extractBits(0, dropped).isZero();
  const UInt128 significand = low128(magnitude >> dropped) | (isExact ? 0 : 1);
  return Float(roundTo(format, {value.isNegative(), significand, dropped}));
}

std::optional<BigInt> Float::toInt() const {
  if (!isFinite()) return std::nullopt;
  const Finite number = kQuad.decode(bits_);
  const BigInt significand = number.significand;
  const BigInt magnitude =
      number.exponent >= 0 ? significand << number.exponent : significand >> -number.exponent;
  return number.isNegative ? -magnitude : magnitude;
}

BigInt Float::toBits(FloatFormat format) const {
  const UInt128 encoded = recode(bits_, kQuad, layoutOf(format));
  return format == FloatFormat::f80 ? insertIntegerBit(encoded) : encoded;
}

Float Float::fromBits(const BigInt& bits, FloatFormat format) {
  const UInt128 encoded = low128(bits.wrap(bitsOf(format), false));
  return Float(
      recode(format == FloatFormat::f80 ? removeIntegerBit(encoded) : encoded, layoutOf(format), kQuad));
}

Float Float::fromDouble(double value) {
  return Float(recode(std::bit_cast<uint64_t>(value), kDouble, kQuad));
}

double Float::toDouble() const { return std::bit_cast<double>(lowHalf(recode(bits_, kQuad, kDouble))); }

std::optional<Float> Float::parse(std::string_view text, FloatFormat format) {
  // MPFR would also take spaces, a sign, "inf", "nan" and an exponent after '@'.
  const bool startsWithDigit = !text.empty() && text.front() >= '0' && text.front() <= '9';
  if (!startsWithDigit || text.find('@') != std::string_view::npos) return std::nullopt;

  const std::string terminated(text);
  const int base = text.starts_with("0x") ? 16 : 10;
  char* end = nullptr;
  Real result;
  const int ternary = mpfr_strtofr(result.get(), terminated.c_str(), &end, base, kTruncate);
  if (end != terminated.c_str() + terminated.size()) return std::nullopt;
  return Float(result.finish(ternary, format));
}

std::string Float::toText(FloatFormat format) const {
  const Float magnitude = abs().convert(format);
  const std::string sign = isNegative() ? "-" : "";
  if (magnitude.isNan()) return sign + "nan";
  if (magnitude.isInf()) return sign + "inf";
  if (magnitude.isZero()) return sign + "0";

  const FloatFormat shownAs = std::max(format, FloatFormat::f64);
  for (size_t count = 1;; ++count) {
    // A power of two has more room above than below, so digits that are further away may still read back.
    for (const mpfr_rnd_t rounding : {MPFR_RNDN, MPFR_RNDU}) {
      const std::string text = positionalText(magnitude.bits_, count, rounding);
      if (parse(text, shownAs) == magnitude) return sign + text;
    }
  }
}

}  // namespace kzig
