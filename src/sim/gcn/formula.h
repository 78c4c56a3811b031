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

  /// The first register of each. A flag is 0, or has all bits set.
  using Sources = std::array<const VectorRegister*, kMaxSources>;
  struct Results {
    std::array<VectorRegister, 2> value;
    VectorRegister flag;
  };
  /// Computes the first `lanes` lanes, active or not. So no operands may make a formula trap.
  using Compute = void (*)(const Sources& sources, Results& results, uint32_t lanes);

  Compute compute = nullptr;
  /// Null unless the result is `Exact`.
  Compute computeSaturated = nullptr;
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
T readLane(const VectorRegister* source, uint32_t lane) {
  if constexpr (std::is_same_v<T, bool>) {
    return source[0][lane] != 0;
  } else if constexpr (sizeof(T) == 8) {
    return fromBits<T>(source[0][lane] | u64{source[1][lane]} << 32U);
  } else {
    return fromBits<T>(source[0][lane]);
  }
}

template <bool kSaturates, typename T>
void writeLane(Formula::Results& results, uint32_t lane, T value) {
  if constexpr (std::is_same_v<T, bool>) {
    results.flag[lane] = value ? UINT32_MAX : 0;
  } else if constexpr (kIs<T, Flagged>) {
    writeLane<false>(results, lane, value.value);
    writeLane<false>(results, lane, value.flag);
  } else {
    results.value[0][lane] = toBits(value);
    if constexpr (sizeof(T) == 8) results.value[1][lane] = toBits(value) >> 32U;
  }
}

template <bool kSaturates, typename T>
void writeLane(Formula::Results& results, uint32_t lane, Exact<T> exact) {
  writeLane<false>(results, lane, kSaturates ? saturate<T>(exact.value) : static_cast<T>(exact.value));
}

// Most x86 hosts have wider vectors than the build may assume, and fused multiply-add. So each loop is
// compiled for those, and once more, small, for the others.
#ifdef __x86_64__
#define KZIG_FOR_WIDE_HOSTS gnu::target("avx2,fma,f16c")
inline bool isWideHost() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }
#else
#define KZIG_FOR_WIDE_HOSTS
inline bool isWideHost() { return true; }
#endif

template <typename Lambda, typename Call = decltype(&Lambda::operator())>
struct Adaptor;

template <typename Lambda, typename Result, typename... Arguments>
struct Adaptor<Lambda, Result (Lambda::*)(Arguments...) const> {
  template <bool kSaturates, size_t... kIndex>
  [[gnu::always_inline]] static void loop(Formula::Sources sources, Formula::Results& results, uint32_t lanes,
                                          std::index_sequence<kIndex...> /*indices*/) {
    for (uint32_t lane = 0; lane < lanes; ++lane)
      writeLane<kSaturates>(results, lane, Lambda()(readLane<Arguments>(sources[kIndex], lane)...));
  }

  template <bool kSaturates>
  [[gnu::cold]] static void narrow(const Formula::Sources& sources, Formula::Results& results,
                                   uint32_t lanes) {
    loop<kSaturates>(sources, results, lanes, std::index_sequence_for<Arguments...>());
  }

  [[KZIG_FOR_WIDE_HOSTS]] static void wide(const Formula::Sources& sources,
                                           Formula::Results& __restrict results, uint32_t lanes) {
    loop<false>(sources, results, lanes, std::index_sequence_for<Arguments...>());
  }

  static constexpr Formula formula() {
    constexpr bool kIsOnlyFlag = std::is_same_v<Result, bool>;
    Formula made = {.compute = narrow<false>,
                    .result = kIsOnlyFlag ? ValueType() : kTypeOf<Result>,
                    .hasFlag = kIsOnlyFlag || kIs<Result, Flagged>,
                    .sourceCount = sizeof...(Arguments),
                    .sources = {kTypeOf<Arguments>...}};
    if constexpr (kIs<Result, Exact>) made.computeSaturated = narrow<true>;
    return made;
  }
};

#undef KZIG_FOR_WIDE_HOSTS

}  // namespace detail

template <typename Lambda>
Formula formulaOf(Lambda /*lambda*/) {
  Formula formula = detail::Adaptor<Lambda>::formula();
  if (detail::isWideHost()) formula.compute = detail::Adaptor<Lambda>::wide;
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
