// Conversions between types, and packing.

#include "sim/float_formats.h"
#include "sim/gcn/floats.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

/// Truncates and saturates. A NaN gives 0.
template <typename T>
T toInteger(f64 value) {
  using Limits = std::numeric_limits<T>;
  return std::isnan(value) ? 0 : static_cast<T>(std::clamp<f64>(value, Limits::min(), Limits::max()));
}

/// Maps 1 to the greatest `T`, and -1 to its negation or to 0.
template <typename T>
T toNormalized(f64 value) {
  return toInteger<T>(roundeven(std::clamp(value, -1.0, 1.0) * std::numeric_limits<T>::max()));
}

template <typename T>
Pair<T> toNormalized(f64 low, f64 high) {
  return {toNormalized<T>(low), toNormalized<T>(high)};
}

f16 towardZero(f32 value) {
  return isNan(value) ? static_cast<f16>(value)
                      : fromBits<f16>(encodeFloat(value, kHalf, Rounding::toward_zero));
}

u32 withByte(u32 word, u32 index, u32 byte) {
  const u32 offset = index % 4 * 8;
  return (word & ~(u32{UINT8_MAX} << offset)) | byte << offset;
}

void addNumbers(Table& table) {
  add(table, "v_cvt_f32_i32 s_cvt_f32_i32", [](i32 a) { return static_cast<f32>(a); });
  add(table, "v_cvt_f32_u32 s_cvt_f32_u32", [](u32 a) { return static_cast<f32>(a); });
  add(table, "v_cvt_f64_i32", [](i32 a) { return static_cast<f64>(a); });
  add(table, "v_cvt_f64_u32", [](u32 a) { return static_cast<f64>(a); });
  add(table, "v_cvt_f16_i16", [](i16 a) { return static_cast<f16>(a); });
  add(table, "v_cvt_f16_u16", [](u16 a) { return static_cast<f16>(a); });
  add(table, "v_cvt_f32_ubyte0", [](u32 a) { return static_cast<f32>(a & UINT8_MAX); });
  add(table, "v_cvt_f32_ubyte1", [](u32 a) { return static_cast<f32>(a >> 8U & UINT8_MAX); });
  add(table, "v_cvt_f32_ubyte2", [](u32 a) { return static_cast<f32>(a >> 16U & UINT8_MAX); });
  add(table, "v_cvt_f32_ubyte3", [](u32 a) { return static_cast<f32>(a >> 24U); });
  addSerial(table, "v_cvt_off_f32_i4", [](u32 a) { return static_cast<f32>(signExtend(a, 4)) / 16; });

  add(table, "v_cvt_i32_f32 s_cvt_i32_f32", [](f32 a) { return toInteger<i32>(a); });
  add(table, "v_cvt_u32_f32 s_cvt_u32_f32", [](f32 a) { return toInteger<u32>(a); });
  addSerial(table, "v_cvt_i32_f64", [](f64 a) { return toInteger<i32>(a); });
  addSerial(table, "v_cvt_u32_f64", [](f64 a) { return toInteger<u32>(a); });
  addSerial(table, "v_cvt_i16_f16", [](f16 a) { return toInteger<i16>(a); });
  addSerial(table, "v_cvt_u16_f16", [](f16 a) { return toInteger<u16>(a); });
  addSerial(table, "v_cvt_floor_i32_f32 v_cvt_flr_i32_f32",
            [](f32 a) { return toInteger<i32>(std::floor(a)); });
  addSerial(table, "v_cvt_nearest_i32_f32 v_cvt_rpi_i32_f32",
            [](f32 a) { return toInteger<i32>(std::floor(a + 0.5F)); });
  addSerial(table, "v_cvt_norm_i16_f16", [](f16 a) { return toNormalized<i16>(a); });
  addSerial(table, "v_cvt_norm_u16_f16", [](f16 a) { return toNormalized<u16>(a); });

  add(table, "v_cvt_f32_f16 s_cvt_f32_f16", [](f16 a) { return static_cast<f32>(a); });
  add(table, "v_cvt_f16_f32 s_cvt_f16_f32", [](f32 a) { return static_cast<f16>(a); });
  add(table, "v_cvt_f64_f32", [](f32 a) { return static_cast<f64>(a); });
  add(table, "v_cvt_f32_f64", [](f64 a) { return static_cast<f32>(a); });
  addSerial(table, "s_cvt_hi_f32_f16", [](Pair<f16> a) { return static_cast<f32>(a.high); });
  add(table, "v_cvt_i32_i16", [](i16 a) { return i32{a}; });
  add(table, "v_cvt_u32_u16", [](u16 a) { return u32{a}; });
}

void addPacking(Table& table) {
  add(table, "v_pack_b32_f16", [](f16 a, f16 b) { return toBits(a) | u32{toBits(b)} << 16U; });
  addSerial(table, "v_cvt_pk_rtz_f16_f32 v_cvt_pkrtz_f16_f32 s_cvt_pk_rtz_f16_f32",
            [](f32 a, f32 b) { return Pair<f16>{towardZero(a), towardZero(b)}; });
  addSerial(table, "v_cvt_pk_i16_f32",
            [](f32 a, f32 b) { return Pair<i16>{toInteger<i16>(a), toInteger<i16>(b)}; });
  addSerial(table, "v_cvt_pk_u16_f32",
            [](f32 a, f32 b) { return Pair<u16>{toInteger<u16>(a), toInteger<u16>(b)}; });
  addSerial(table, "v_cvt_pk_i16_i32",
            [](i32 a, i32 b) { return Pair<i16>{saturate<i16>(a), saturate<i16>(b)}; });
  addSerial(table, "v_cvt_pk_u16_u32",
            [](u32 a, u32 b) { return Pair<u16>{saturate<u16>(a), saturate<u16>(b)}; });
  addSerial(table, "v_cvt_pk_norm_i16_f32 v_cvt_pknorm_i16_f32",
            [](f32 a, f32 b) { return toNormalized<i16>(a, b); });
  addSerial(table, "v_cvt_pk_norm_u16_f32 v_cvt_pknorm_u16_f32",
            [](f32 a, f32 b) { return toNormalized<u16>(a, b); });
  addSerial(table, "v_cvt_pk_norm_i16_f16 v_cvt_pknorm_i16_f16",
            [](f16 a, f16 b) { return toNormalized<i16>(a, b); });
  addSerial(table, "v_cvt_pk_norm_u16_f16 v_cvt_pknorm_u16_f16",
            [](f16 a, f16 b) { return toNormalized<u16>(a, b); });
  addSerial(table, "v_cvt_pk_u8_f32 v_cvt_pkaccum_u8_f32",
            [](f32 a, u32 index, u32 word) { return withByte(word, index, toInteger<uint8_t>(a)); });
  addSerial(table, "v_sat_pk_u8_i16",
            [](Pair<i16> a) -> u16 { return saturate<uint8_t>(a.low) | saturate<uint8_t>(a.high) << 8U; });
}

/// Only gfx942 has these, so the formats are its own.
template <const FloatFormat& kFormat>
void addEightBits(Table& table, const std::string& type) {
  static constexpr auto kWiden = [](u32 byte) { return static_cast<f32>(decodeFloat(byte, kFormat)); };
  addSerial(table, "v_cvt_f32_" + type, [](u32 a) { return kWiden(a); });
  addSerial(table, "v_cvt_pk_f32_" + type,
            [](u32 a) { return toBits(kWiden(a)) | u64{toBits(kWiden(a >> 8U))} << 32U; });
  addSerial(table, "v_cvt_pk_" + type + "_f32",
            [](f32 a, f32 b) -> u16 { return encodeFloat(a, kFormat) | encodeFloat(b, kFormat) << 8U; });
}

}  // namespace

void addConversionRows(Table& table) {
  addNumbers(table);
  addPacking(table);
  addEightBits<kE4M3Fnuz>(table, "fp8");
  addEightBits<kE5M2Fnuz>(table, "bf8");
}

}  // namespace kzig::sim::gcn
