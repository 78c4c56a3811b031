// Arithmetic on floats. What a chip approximates is computed in full, which is within its bounds.

#include "sim/gcn/floats.h"

#include <fmt/core.h>

#include <numbers>

#include "sim/float_formats.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

/// An f64 holds every bit of the exact result on which that of an f16 depends.
template <typename T>
T fused(T a, T b, T c) {
  using Wide = std::conditional_t<sizeof(T) == 2, f64, T>;
  return static_cast<T>(std::fma(Wide{a}, Wide{b}, Wide{c}));
}

/// The transcendental unit has subnormals at every width but 32.
template <typename T>
T transcendental(T value, f64 (*function)(f64)) {
  if constexpr (sizeof(T) == 4) return flushed(static_cast<T>(function(flushed(value))));
  return static_cast<T>(function(value));
}

/// Of an angle in whole turns. It is reduced first, so that the zeros are exact.
f64 sineOfTurns(f64 turns) {
  const f64 rest = std::remainder(turns, 1.0);
  return std::sin(2 * std::numbers::pi * (std::abs(rest) > 0.25 ? std::copysign(0.5, rest) - rest : rest));
}

f64 cosineOfTurns(f64 turns) { return sineOfTurns(0.25 - std::abs(std::remainder(turns, 1.0))); }

/// Always below 1, even where the difference would round to that.
template <typename T>
T fractionOf(T value) {
  const auto difference = static_cast<T>(value - std::floor(Promoted<T>{value}));
  return difference >= 1 ? fromBits<T>(toBits(T{1}) - 1) : difference;
}

template <typename T>
std::pair<T, i32> mantissaAndExponent(T value) {
  if (!isFinite(value)) return {value, 0};
  i32 exponent = 0;
  const auto mantissa = static_cast<T>(std::frexp(Promoted<T>{value}, &exponent));
  return {mantissa, exponent};
}

template <typename T>
f64 dot(Pair<T> a, Pair<T> b) {
  const auto product = [](T x, T y) { return f64{static_cast<f32>(x)} * static_cast<f32>(y); };
  return product(a.low, b.low) + product(a.high, b.high);
}

/// `{0}` in a name is the type. Some of the names are of no instruction at some widths.
template <typename T>
void addType(Table& table) {
  using Exponent = std::conditional_t<sizeof(T) == 2, i16, i32>;
  const auto named = [](std::string_view names) {
    return fmt::format(fmt::runtime(names), fmt::format("f{}", sizeof(T) * 8));
  };
  const auto row = [&](std::string_view names, auto lambda) { add(table, named(names), lambda); };
  const auto serial = [&](std::string_view names, auto lambda) { addSerial(table, named(names), lambda); };
  row("v_add_{0} v_pk_add_{0} s_add_{0}", [](T a, T b) -> T { return a + b; });
  row("v_sub_{0} s_sub_{0}", [](T a, T b) -> T { return a - b; });
  row("v_subrev_{0}", [](T a, T b) -> T { return b - a; });
  row("v_mul_{0} v_pk_mul_{0} s_mul_{0}", [](T a, T b) -> T { return a * b; });
  row("v_fma_{0} v_fmac_{0} v_fmaak_{0} v_fmamk_{0} v_pk_fma_{0} v_pk_fmac_{0} v_fma_mix_{0} "
      "s_fmac_{0} s_fmaak_{0} s_fmamk_{0}",
      [](T a, T b, T c) { return fused(a, b, c); });

  row("v_floor_{0} s_floor_{0}", [](T a) { return static_cast<T>(std::floor(Promoted<T>{a})); });
  row("v_ceil_{0} s_ceil_{0}", [](T a) { return static_cast<T>(std::ceil(Promoted<T>{a})); });
  row("v_trunc_{0} s_trunc_{0}", [](T a) { return static_cast<T>(std::trunc(Promoted<T>{a})); });
  row("v_rndne_{0} s_rndne_{0}", [](T a) { return static_cast<T>(roundeven(a)); });
  serial("v_fract_{0}", [](T a) { return fractionOf(a); });
  serial("v_ldexp_{0}",
         [](T a, Exponent power) { return static_cast<T>(std::ldexp(Promoted<T>{a}, power)); });
  serial("v_frexp_mant_{0}", [](T a) { return mantissaAndExponent(a).first; });
  serial(sizeof(T) == 2 ? "v_frexp_exp_i16_{0}" : "v_frexp_exp_i32_{0}",
         [](T a) -> Exponent { return mantissaAndExponent(a).second; });

  row("v_rcp_{0} v_rcp_iflag_{0}", [](T a) { return transcendental(a, [](f64 x) { return 1 / x; }); });
  row("v_sqrt_{0}", [](T a) { return transcendental(a, [](f64 x) { return std::sqrt(x); }); });
  row("v_rsq_{0}", [](T a) { return transcendental(a, [](f64 x) { return 1 / std::sqrt(x); }); });
  if constexpr (sizeof(T) < 8) {
    serial("v_exp_{0}", [](T a) { return transcendental(a, [](f64 x) { return std::exp2(x); }); });
    serial("v_log_{0}", [](T a) { return transcendental(a, [](f64 x) { return std::log2(x); }); });
    serial("v_sin_{0}", [](T a) { return static_cast<T>(sineOfTurns(a)); });
    serial("v_cos_{0}", [](T a) { return static_cast<T>(cosineOfTurns(a)); });
  }
}

}  // namespace

void addFloatRows(Table& table) {
  addType<f16>(table);
  addType<f32>(table);
  addType<f64>(table);

  add(table, "v_fma_mixlo_f16 v_fma_mixhi_f16",
      [](f32 a, f32 b, f32 c) { return static_cast<f16>(fused(a, b, c)); });
  addSerial(table, "v_fma_legacy_f16", [](f16 a, f16 b, f16 c) { return fused(a, b, c); });
  addSerial(table, "v_mad_f16 v_mad_legacy_f16 v_mac_f16 v_madak_f16 v_madmk_f16", [](f16 a, f16 b, f16 c) {
    const f16 product = flushed<f16>(flushed(a) * flushed(b));
    return flushed<f16>(product + flushed(c));
  });
  addSerial(table, "v_mul_dx9_zero_f32 v_mul_legacy_f32",
            [](f32 a, f32 b) { return a == 0 || b == 0 ? 0 : a * b; });
  addSerial(table, "v_fma_dx9_zero_f32 v_fmac_dx9_zero_f32",
            [](f32 a, f32 b, f32 c) { return a == 0 || b == 0 ? c : fused(a, b, c); });

  add(table, "v_dot2_f32_f16 v_dot2acc_f32_f16 v_dot2c_f32_f16",
      [](Pair<f16> a, Pair<f16> b, f32 c) { return static_cast<f32>(dot(a, b) + c); });
  add(table, "v_dot2_f32_bf16 v_dot2acc_f32_bf16",
      [](Pair<BFloat16> a, Pair<BFloat16> b, f32 c) { return static_cast<f32>(dot(a, b) + c); });
  addSerial(table, "v_dot2_f16_f16",
            [](Pair<f16> a, Pair<f16> b, f16 c) { return static_cast<f16>(dot(a, b) + c); });
  addSerial(table, "v_dot2_bf16_bf16", [](Pair<BFloat16> a, Pair<BFloat16> b, BFloat16 c) {
    return fromBits<BFloat16>(encodeFloat(dot(a, b) + static_cast<f32>(c), kBrainFloat));
  });
}

}  // namespace kzig::sim::gcn
