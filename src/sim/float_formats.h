#pragma once

/// The chips' float formats, and the directions of rounding, which the host's own arithmetic lacks.

#include <cstdint>

namespace kzig::sim {

struct FloatFormat {
  enum class Specials : uint8_t {
    /// The greatest exponent is for infinities and NaNs.
    ieee,
    /// No infinity. The NaNs have all bits of exponent and fraction set.
    greatest_is_nan,
    /// No infinity, and the bias is one more. The only NaN has the bits of -0.
    negative_zero_is_nan,
  };

  uint8_t exponentBits;
  uint8_t fractionBits;
  Specials specials = Specials::ieee;

  uint32_t bits() const { return 1 + exponentBits + fractionBits; }
  bool operator==(const FloatFormat&) const = default;
};

inline constexpr FloatFormat kDouble = {11, 52};
inline constexpr FloatFormat kSingle = {8, 23};
/// Registers hold it as the top 19 bits of an f32.
inline constexpr FloatFormat kTensorFloat = {8, 10};
inline constexpr FloatFormat kHalf = {5, 10};
inline constexpr FloatFormat kBrainFloat = {8, 7};
/// OCP's two formats of 8 bits.
inline constexpr FloatFormat kE4M3 = {4, 3, FloatFormat::Specials::greatest_is_nan};
inline constexpr FloatFormat kE5M2 = {5, 2};
/// Those of gfx942.
inline constexpr FloatFormat kE4M3Fnuz = {4, 3, FloatFormat::Specials::negative_zero_is_nan};
inline constexpr FloatFormat kE5M2Fnuz = {5, 2, FloatFormat::Specials::negative_zero_is_nan};

enum class Rounding : uint8_t { nearest_even, toward_zero, down, up, nearest_away };

/// The value of the low bits of `bits`.
double decodeFloat(uint64_t bits, FloatFormat format);

/// Rounds once; a `long double` holds any integer of 64 bits. A NaN becomes the one with no sign and all
/// other bits set, if the format has that. What is too large becomes the greatest number if `saturates` or if
/// the direction says so, and otherwise infinity, or NaN in a format without it.
uint64_t encodeFloat(long double value, FloatFormat format, Rounding rounding = Rounding::nearest_even,
                     bool saturates = false);

enum class FloatOperation : uint8_t { add, multiply, fused_multiply_add, divide, square_root };

/// The correctly rounded result, for a direction other than `nearest_away`. All numbers are bits of `format`,
/// and operands that the operation does not take are ignored.
uint64_t computeRounded(FloatOperation operation, FloatFormat format, Rounding rounding, uint64_t a,
                        uint64_t b, uint64_t c);

}  // namespace kzig::sim
