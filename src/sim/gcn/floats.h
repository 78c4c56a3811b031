#pragma once

/// Questions about floats of any width, and the operations that several kinds of row share.

#include <cmath>

#include "sim/gcn/formula.h"

namespace kzig::sim::gcn {

template <typename T>
inline constexpr uint32_t kFractionBits = sizeof(T) == 2 ? 10 : std::numeric_limits<T>::digits - 1;
template <typename T>
inline constexpr BitsOf<T> kSignBit = BitsOf<T>{1} << (sizeof(T) * 8 - 1);
template <typename T>
inline constexpr BitsOf<T> kQuietBit = BitsOf<T>{1} << (kFractionBits<T> - 1);
template <typename T>
inline constexpr BitsOf<T> kInfinityBits = kSignBit<T> - 2 * kQuietBit<T>;

/// A type that holds any `T`, and that the standard library takes.
template <typename T>
using Promoted = std::conditional_t<sizeof(T) == 8, f64, f32>;

template <typename T>
BitsOf<T> magnitudeOf(T value) {
  return toBits(value) & (kSignBit<T> - 1);
}

/// As it is stored, with the bias.
template <typename T>
i32 exponentOf(T value) {
  return magnitudeOf(value) >> kFractionBits<T>;
}

template <typename T>
bool hasSign(T value) {
  return (toBits(value) & kSignBit<T>) != 0;
}

template <typename T>
bool isFinite(T value) {
  return magnitudeOf(value) < kInfinityBits<T>;
}

template <typename T>
bool isNan(T value) {
  return magnitudeOf(value) > kInfinityBits<T>;
}

template <typename T>
bool isSignaling(T value) {
  return isNan(value) && (toBits(value) & kQuietBit<T>) == 0;
}

template <typename T>
T quieted(T nan) {
  return fromBits<T>(toBits(nan) | kQuietBit<T>);
}

/// Zero, with its sign, in place of a subnormal.
template <typename T>
T flushed(T value) {
  return exponentOf(value) == 0 ? fromBits<T>(toBits(value) & kSignBit<T>) : value;
}

/// A quiet NaN counts as missing, and -0 as less than 0.
template <bool kIsGreatest, typename T>
T extreme(T a, T b) {
  if constexpr (kIsFloat<T>) {
    if (isSignaling(a)) return quieted(a);
    if (isSignaling(b)) return quieted(b);
    if (isNan(b)) return a;
    if (isNan(a)) return b;
    if (a == b) return hasSign(a) == kIsGreatest ? b : a;
  }
  return (a < b) == kIsGreatest ? b : a;
}

template <typename T>
T minimum(T a, T b) {
  return extreme<false>(a, b);
}

template <typename T>
T maximum(T a, T b) {
  return extreme<true>(a, b);
}

}  // namespace kzig::sim::gcn
