#pragma once

/// What an ALU instruction computes for one lane, apart from how its operands are encoded.
///
/// A row gives that as a lambda, whose types say how the operands are taken. A `bool` is the lane's bit of a
/// mask in a vector instruction, and SCC in a scalar one. If the text has one source too few, the last is
/// implied: VCC or SCC if it is a `bool`, and else the destination.

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "sim/gcn/host_vectors.h"
#include "sim/gcn/registers.h"

namespace kzig::sim::gcn {

class Table;

// ---- The types of rows

using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using f16 = _Float16;
using f32 = float;
using f64 = double;

struct BFloat16 {
  u16 bits;

  explicit operator f32() const { return std::bit_cast<f32>(u32{bits} << 16U); }
};

/// Two values in one register.
template <typename T>
struct Pair {
  T low;
  T high;
};

/// A result with a carry, or whatever else the instruction puts in a mask or in SCC.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

/// A result that wraps around to fit a `T`, or saturates if the instruction has `clamp`.
template <typename T>
struct Exact {
  i64 value;
};

template <typename T>
inline constexpr bool kIsFloat = std::is_same_v<T, f16> || std::is_floating_point_v<T>;

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 8, u64, std::conditional_t<sizeof(T) == 4, u32, u16>>;

template <typename T>
BitsOf<T> toBits(T value) {
  return std::bit_cast<BitsOf<T>>(value);
}

template <typename T>
T fromBits(u64 bits) {
  return std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
}

template <typename T>
T saturate(i64 value) {
  return static_cast<T>(std::clamp<i64>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

// ---- A row, with its types erased

struct Formula {
  static constexpr size_t kMaxSources = 4;

  /// Loops over lanes go by whole runs of this many, which the compiler unrolls.
  static constexpr uint32_t kRun = 32;

  /// For one lane. Each value is given as its bits.
  using ComputeLane = Flagged<u64> (*)(u64, u64, u64, u64);

  /// The first register of each. A flag is 0, or has all bits set.
  using Sources = std::array<const VectorRegister*, kMaxSources>;
  struct Results {
    std::array<VectorRegister, 2> value;
    VectorRegister flag;
  };
  /// For the first lanes, active or not. So no operands may make a formula trap.
  using ComputeRuns = void (*)(const Sources& sources, Results& results, size_t runs);

  ComputeLane computeLane = nullptr;
  /// Null unless the result is `Exact`.
  ComputeLane computeSaturated = nullptr;
  /// Null if the host would gain nothing by it.
  ComputeRuns computeRuns = nullptr;
  /// It has no bits if there is only a flag.
  ValueType result = {};
  bool hasFlag = false;
  uint8_t sourceCount = 0;
  std::array<ValueType, kMaxSources> sources = {};
  /// The last source, where that tells the members of a family apart.
  std::optional<uint32_t> selector = {};
  /// Whether it sees subnormal sources in every mode.
  bool keepsSubnormals = false;
};

/// A name that starts with `s_` is a scalar instruction, and one with `v_pk_` applies the formula to both
/// halves.
void addFormula(Table& table, std::string_view names, const Formula& formula);

// ---- From a lambda to a formula

namespace detail {

template <typename T>
inline constexpr ValueType kTypeOf = {sizeof(T) * 8, kIsFloat<T>           ? ValueType::Kind::ieee_float
                                                     : std::is_signed_v<T> ? ValueType::Kind::signed_integer
                                                                           : ValueType::Kind::bits};
template <>
inline constexpr ValueType kTypeOf<bool> = {1};
template <>
inline constexpr ValueType kTypeOf<BFloat16> = {16, ValueType::Kind::brain_float};
template <typename T>
inline constexpr ValueType kTypeOf<Pair<T>> = {32, kTypeOf<T>.kind, true};
template <typename T>
inline constexpr ValueType kTypeOf<Flagged<T>> = kTypeOf<T>;
template <typename T>
inline constexpr ValueType kTypeOf<Exact<T>> = kTypeOf<T>;

template <typename T, template <typename> typename Wrapper>
inline constexpr bool kIs = false;
template <typename T, template <typename> typename Wrapper>
inline constexpr bool kIs<Wrapper<T>, Wrapper> = true;

template <typename T>
T argumentOf(u64 bits) {
  if constexpr (std::is_same_v<T, bool>) {
    return bits != 0;
  } else {
    return fromBits<T>(bits);
  }
}

template <typename T>
Flagged<u64> outcomeOf(T value) {
  return {toBits(value), false};
}

inline Flagged<u64> outcomeOf(bool flag) { return {0, flag}; }

template <typename T>
Flagged<u64> outcomeOf(Flagged<T> result) {
  return {toBits(result.value), result.flag};
}

template <typename T>
Flagged<u64> outcomeOf(Exact<T> exact) {
  return outcomeOf(static_cast<T>(exact.value));
}

template <typename T>
T saturated(Exact<T> exact) {
  return saturate<T>(exact.value);
}

template <typename Lambda, typename Call = decltype(&Lambda::operator())>
struct Adaptor;

template <typename Lambda, typename Result, typename... Arguments>
struct Adaptor<Lambda, Result (Lambda::*)(Arguments...) const> {
  static constexpr bool kIsOnlyFlag = std::is_same_v<Result, bool>;
  static constexpr ValueType kResult = kIsOnlyFlag ? ValueType() : kTypeOf<Result>;
  static constexpr bool kHasFlag = kIsOnlyFlag || kIs<Result, Flagged>;
  static constexpr auto kIndices = std::index_sequence_for<Arguments...>();

  template <size_t... kIndex>
  static Result call(std::array<u64, Formula::kMaxSources> bits, std::index_sequence<kIndex...> /*indices*/) {
    return Lambda()(argumentOf<Arguments>(bits[kIndex])...);
  }

  template <size_t... kIndex>
  static Result call(const Formula::Sources& sources, size_t lane,
                     std::index_sequence<kIndex...> /*indices*/) {
    return Lambda()(argumentOf<Arguments>(bitsOfLane(sources[kIndex], kTypeOf<Arguments>, lane))...);
  }

  static Flagged<u64> lane(u64 a, u64 b, u64 c, u64 d) { return outcomeOf(call({a, b, c, d}, kIndices)); }

  static Flagged<u64> saturatedLane(u64 a, u64 b, u64 c, u64 d) {
    return outcomeOf(saturated(call({a, b, c, d}, kIndices)));
  }

  [[KZIG_WIDE_VECTORS]] static void runs(const Formula::Sources& sources,
                                         Formula::Results& __restrict results, size_t count) {
    for (size_t lane = 0; lane < count * Formula::kRun; ++lane) {
      const Flagged<u64> outcome = outcomeOf(call(sources, lane, kIndices));
      if constexpr (kResult.bits != 0) results.value[0][lane] = outcome.value;
      if constexpr (kResult.bits == 64) results.value[1][lane] = outcome.value >> 32U;
      if constexpr (kHasFlag) results.flag[lane] = outcome.flag ? UINT32_MAX : 0;
    }
  }

  static constexpr Formula formula() {
    Formula made = {.computeLane = lane,
                    .result = kResult,
                    .hasFlag = kHasFlag,
                    .sourceCount = sizeof...(Arguments),
                    .sources = {kTypeOf<Arguments>...}};
    if constexpr (kIs<Result, Exact>) made.computeSaturated = saturatedLane;
    return made;
  }
};

}  // namespace detail

template <typename Lambda>
Formula formulaOf(Lambda /*lambda*/) {
  Formula formula = detail::Adaptor<Lambda>::formula();
  if (hasWideVectors()) formula.computeRuns = detail::Adaptor<Lambda>::runs;
  return formula;
}

template <typename Lambda>
void add(Table& table, std::string_view names, Lambda lambda) {
  addFormula(table, names, formulaOf(lambda));
}

/// For a row that has only scalar instructions, or whose lanes the host cannot compute at once.
template <typename Lambda>
void addSerial(Table& table, std::string_view names, Lambda /*lambda*/) {
  static constexpr Formula kFormula = detail::Adaptor<Lambda>::formula();
  addFormula(table, names, kFormula);
}

}  // namespace kzig::sim::gcn
