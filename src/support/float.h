#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/big_int.h"

namespace kzig {

/// IEEE 754's binary formats, and the x87 extended one.
enum class FloatFormat : uint8_t { f16, f32, f64, f80, f128 };

/// The width of the encoding: 16, 32, 64, 80 or 128.
uint32_t bitsOf(FloatFormat format);

/// The bits of the significand, with its leading one: 11, 24, 53, 64 or 113.
uint32_t precisionOf(FloatFormat format);

/// `round` takes halves away from zero.
enum class FloatFunction : uint8_t {
  sqrt,
  sin,
  cos,
  tan,
  exp,
  exp2,
  log,
  log2,
  log10,
  floor,
  ceil,
  trunc,
  round
};

/// A value of any Zig float type, held as IEEE binary128, which is exact for all of them.
///
/// Whatever takes a format rounds its exact result once to that format, to nearest with ties to even.
/// Arithmetic on a NaN, or with no numeric answer, gives `nan()`, so no result depends on the host.
class Float {
 public:
  /// Positive zero.
  Float() = default;

  static Float infinity();
  /// The positive quiet NaN with no payload.
  static Float nan();

  bool isNan() const;
  bool isInf() const;
  bool isFinite() const;
  bool isZero() const;
  /// Whether the sign bit is set, as it is in -0.
  bool isNegative() const;
  /// Finite, with no fraction.
  bool isInteger() const;

  /// IEEE comparison: the zeros are equal, and NaN is unordered.
  std::partial_ordering operator<=>(const Float& other) const;
  bool operator==(const Float& other) const { return std::is_eq(*this <=> other); }
  /// Exact, however many bits the integer has.
  std::partial_ordering operator<=>(const BigInt& other) const;
  bool operator==(const BigInt& other) const { return std::is_eq(*this <=> other); }

  /// Whether the bits are the same.
  bool identical(Float other) const { return bits_ == other.bits_; }
  uint64_t hash() const;

  /// These two change only the sign bit.
  Float negate() const;
  Float abs() const;

  Float add(Float other, FloatFormat format) const;
  Float sub(Float other, FloatFormat format) const;
  Float mul(Float other, FloatFormat format) const;
  Float div(Float divisor, FloatFormat format) const;
  Float mulAdd(Float factor, Float addend, FloatFormat format) const;
  /// What truncating division leaves, which has the sign of the dividend.
  Float rem(Float divisor, FloatFormat format) const;
  /// What flooring division by a positive divisor leaves. As in Zig, a negative dividend gives
  /// `rem(rem(x, y) + y, y)`, which stays below the divisor even if the sum is rounded.
  Float mod(Float divisor, FloatFormat format) const;
  /// These two ignore a NaN operand, and put -0 below +0.
  Float min(Float other, FloatFormat format) const;
  Float max(Float other, FloatFormat format) const;
  static Float apply(FloatFunction function, Float x, FloatFormat format);

  /// A NaN keeps its sign and as much of its payload as fits.
  Float convert(FloatFormat format) const;

  static Float fromInt(const BigInt& value, FloatFormat format);
  /// Drops the fraction. None for NaN and the infinities.
  std::optional<BigInt> toInt() const;

  /// The encoding as an unsigned number. Every NaN, signalling ones too, survives the round trip.
  BigInt toBits(FloatFormat format) const;
  /// Reads the low `bitsOf(format)` bits. An f80 whose integer bit contradicts its exponent is normalised.
  static Float fromBits(const BigInt& bits, FloatFormat format);

  static Float fromDouble(double value);
  double toDouble() const;

  /// A decimal or `0x` literal with an optional exponent, and no sign or underscores. None if `text` is
  /// anything else. Too large a number gives infinity.
  static std::optional<Float> parse(std::string_view text, FloatFormat format = FloatFormat::f128);

  /// The fewest digits that read back as this value, with no exponent. As in Zig's compile errors, an
  /// f16 or f32 is shown as the f64 that it equals.
  std::string toText(FloatFormat format) const;

 private:
  explicit Float(UInt128 bits) : bits_(bits) {}

  UInt128 bits_ = 0;
};

}  // namespace kzig
