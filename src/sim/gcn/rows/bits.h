#pragma once

/// Operations on bits that the scalar and the vector ALU both have.

#include "sim/gcn/formula.h"

namespace kzig::sim::gcn {

template <typename T>
inline constexpr u32 kWidth = sizeof(T) * 8;

/// These three give -1 if they find no bit of the other kind.
template <typename T>
i32 leadingZeros(T value) {
  return value == 0 ? -1 : std::countl_zero(value);
}

template <typename T>
i32 trailingZeros(T value) {
  return value == 0 ? -1 : std::countr_zero(value);
}

template <typename T>
i32 leadingSignBits(T value) {
  return leadingZeros(toBits(value < 0 ? ~value : value));
}

template <typename T>
T reversed(T value) {
  T result = 0;
  for (u32 bit = 0; bit < kWidth<T>; ++bit) result = result << 1U | (value >> bit & 1);
  return result;
}

/// Only the low bits of each operand count.
template <typename T>
T fieldMask(u32 width, u32 offset) {
  return ((T{1} << width % kWidth<T>)-1) << offset % kWidth<T>;
}

/// Extended as a `T` is. The offset is less than the width of that, and the field no wider.
template <typename T>
T bitField(T value, u32 offset, u32 width) {
  const u32 spare = kWidth<T> - width;
  return width == 0 ? 0 : static_cast<T>(toBits(value >> offset) << spare) >> spare;
}

}  // namespace kzig::sim::gcn
