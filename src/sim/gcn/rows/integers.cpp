// The vector ALU's instructions on integers and bits.

#include "sim/gcn/rows/bits.h"
#include "sim/gcn/table.h"

namespace kzig::sim::gcn {
namespace {

__extension__ using i128 = __int128;

i64 unsigned24(u32 value) { return bitsAt(value, 0, 24); }

i64 signed24(u32 value) { return bitField(static_cast<i32>(value), 0, 24); }

Flagged<u32> sum(u32 a, u32 b, bool carry) {
  const u32 partial = a + b;
  return {partial + carry, partial < a || partial + carry < partial};
}

Flagged<u32> difference(u32 a, u32 b, bool borrow) { return {a - b - borrow, a < b || (a == b && borrow)}; }

/// With bit 64 as the flag.
template <typename T>
Flagged<T> wideSum(T product, T addend) {
  const i128 total = i128{product} + addend;
  return {static_cast<T>(total), (total >> 64U & 1) != 0};
}

u64 joined(u32 high, u32 low) { return u64{high} << 32U | low; }

u32 permutedByte(u64 bytes, u32 selector) {
  if (selector < 8) return bitsAt(bytes, selector * 8, 8);
  if (selector < 12) return bitsAt(bytes, (selector - 8) * 16 + 15, 1) * UINT8_MAX;
  return selector == 12 ? 0 : UINT8_MAX;
}

/// The sum of `term` over the offsets of a register's fields of this width.
template <typename Term>
i64 sumOfFields(u32 bits, Term term) {
  i64 total = 0;
  for (u32 offset = 0; offset < 32; offset += bits) total += term(offset);
  return total;
}

i64 fieldOf(u32 value, u32 offset, u32 bits, bool isSigned) {
  return isSigned ? i64{bitField(static_cast<i32>(value), offset, bits)} : i64{bitField(value, offset, bits)};
}

/// The low two bits of `signs` say whether the fields of `a` and of `b` are signed.
i64 dot(u32 a, u32 b, u32 bits, u32 signs) {
  return sumOfFields(bits, [&](u32 offset) {
    return fieldOf(a, offset, bits, (signs & 1) != 0) * fieldOf(b, offset, bits, (signs & 2) != 0);
  });
}

i64 distance(u32 a, u32 b, u32 bits, bool skipsZeros = false) {
  return sumOfFields(bits, [&](u32 offset) {
    const i64 reference = fieldOf(b, offset, bits, false);
    return skipsZeros && reference == 0 ? 0 : std::abs(fieldOf(a, offset, bits, false) - reference);
  });
}

void addMoves(Table& table) {
  add(table,
      "v_mov_b32 v_pk_mov_b32 v_movrels_b32 v_movreld_b32 v_movrelsd_b32 "
      "v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32",
      [](u32 a) { return a; });
  add(table, "v_mov_b16", [](u16 a) { return a; });
  add(table, "v_mov_b64", [](u64 a) { return a; });
  add(table, "v_cndmask_b32", [](u32 a, u32 b, bool isSecond) { return isSecond ? b : a; });
  add(table, "v_cndmask_b16", [](u16 a, u16 b, bool isSecond) { return isSecond ? b : a; });
}

void addSums(Table& table) {
  add(table, "v_add_nc_u32 v_add_u32", [](u32 a, u32 b) { return Exact<u32>{i64{a} + b}; });
  add(table, "v_sub_nc_u32 v_sub_u32", [](u32 a, u32 b) { return Exact<u32>{i64{a} - b}; });
  add(table, "v_subrev_nc_u32 v_subrev_u32", [](u32 a, u32 b) { return Exact<u32>{i64{b} - a}; });
  add(table, "v_add_nc_i32 v_add_i32", [](i32 a, i32 b) { return Exact<i32>{i64{a} + b}; });
  add(table, "v_sub_nc_i32 v_sub_i32", [](i32 a, i32 b) { return Exact<i32>{i64{a} - b}; });
  add(table, "v_add_nc_u16 v_add_u16 v_pk_add_u16", [](u16 a, u16 b) { return Exact<u16>{a + b}; });
  add(table, "v_sub_nc_u16 v_sub_u16 v_pk_sub_u16", [](u16 a, u16 b) { return Exact<u16>{a - b}; });
  add(table, "v_subrev_u16", [](u16 a, u16 b) { return Exact<u16>{b - a}; });
  add(table, "v_add_nc_i16 v_add_i16 v_pk_add_i16", [](i16 a, i16 b) { return Exact<i16>{a + b}; });
  add(table, "v_sub_nc_i16 v_sub_i16 v_pk_sub_i16", [](i16 a, i16 b) { return Exact<i16>{a - b}; });

  add(table, "v_add_co_u32", [](u32 a, u32 b) { return sum(a, b, false); });
  add(table, "v_sub_co_u32", [](u32 a, u32 b) { return difference(a, b, false); });
  add(table, "v_subrev_co_u32", [](u32 a, u32 b) { return difference(b, a, false); });
  add(table, "v_add_co_ci_u32 v_addc_co_u32", [](u32 a, u32 b, bool carry) { return sum(a, b, carry); });
  add(table, "v_sub_co_ci_u32 v_subb_co_u32",
      [](u32 a, u32 b, bool borrow) { return difference(a, b, borrow); });
  add(table, "v_subrev_co_ci_u32 v_subbrev_co_u32",
      [](u32 a, u32 b, bool borrow) { return difference(b, a, borrow); });

  add(table, "v_add3_u32", [](u32 a, u32 b, u32 c) { return a + b + c; });
  add(table, "v_xad_u32", [](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
  add(table, "v_lshl_add_u32", [](u32 a, u32 count, u32 c) { return (a << count % 32) + c; });
  add(table, "v_add_lshl_u32", [](u32 a, u32 b, u32 count) { return (a + b) << count % 32; });
  add(table, "v_lshl_add_u64", [](u64 a, u32 count, u64 c) { return (a << count % 8) + c; });
}

void addProducts(Table& table) {
  add(table, "v_mul_lo_u32 s_mul_i32", [](u32 a, u32 b) { return a * b; });
  add(table, "v_mul_hi_u32 s_mul_hi_u32", [](u32 a, u32 b) -> u32 { return u64{a} * b >> 32U; });
  add(table, "v_mul_hi_i32 s_mul_hi_i32", [](i32 a, i32 b) -> i32 { return i64{a} * b >> 32U; });
  add(table, "v_mul_lo_u16 v_pk_mul_lo_u16", [](u16 a, u16 b) -> u16 { return u32{a} * b; });
  add(table, "v_mul_u32_u24", [](u32 a, u32 b) { return Exact<u32>{unsigned24(a) * unsigned24(b)}; });
  add(table, "v_mul_i32_i24", [](u32 a, u32 b) { return Exact<i32>{signed24(a) * signed24(b)}; });
  add(table, "v_mul_hi_u32_u24", [](u32 a, u32 b) -> u32 { return unsigned24(a) * unsigned24(b) >> 32U; });
  add(table, "v_mul_hi_i32_i24", [](u32 a, u32 b) -> i32 { return signed24(a) * signed24(b) >> 32U; });
  add(table, "v_mad_u32_u24",
      [](u32 a, u32 b, u32 c) { return Exact<u32>{unsigned24(a) * unsigned24(b) + c}; });
  add(table, "v_mad_i32_i24", [](u32 a, u32 b, i32 c) { return Exact<i32>{signed24(a) * signed24(b) + c}; });
  add(table, "v_mad_u16 v_mad_legacy_u16 v_pk_mad_u16",
      [](u16 a, u16 b, u16 c) { return Exact<u16>{i64{a} * b + c}; });
  add(table, "v_mad_i16 v_mad_legacy_i16 v_pk_mad_i16",
      [](i16 a, i16 b, i16 c) { return Exact<i16>{i64{a} * b + c}; });
  add(table, "v_mad_u32_u16", [](u16 a, u16 b, u32 c) { return Exact<u32>{i64{a} * b + c}; });
  add(table, "v_mad_i32_i16", [](i16 a, i16 b, i32 c) { return Exact<i32>{i64{a} * b + c}; });
  add(table, "v_mad_u64_u32",
      [](u32 a, u32 b, u64 c) { return Flagged<u64>{u64{a} * b + c, u64{a} * b + c < c}; });
  addSerial(table, "v_mad_i64_i32", [](i32 a, i32 b, i64 c) { return wideSum(i64{a} * b, c); });
}

void addBitwise(Table& table) {
  add(table, "v_not_b32", [](u32 a) { return ~a; });
  add(table, "v_and_b32", [](u32 a, u32 b) { return a & b; });
  add(table, "v_or_b32", [](u32 a, u32 b) { return a | b; });
  add(table, "v_xor_b32", [](u32 a, u32 b) { return a ^ b; });
  add(table, "v_xnor_b32", [](u32 a, u32 b) { return ~(a ^ b); });
  add(table, "v_not_b16", [](u16 a) -> u16 { return ~a; });
  add(table, "v_and_b16", [](u16 a, u16 b) -> u16 { return a & b; });
  add(table, "v_or_b16", [](u16 a, u16 b) -> u16 { return a | b; });
  add(table, "v_xor_b16", [](u16 a, u16 b) -> u16 { return a ^ b; });
  add(table, "v_or3_b32", [](u32 a, u32 b, u32 c) { return a | b | c; });
  add(table, "v_xor3_b32", [](u32 a, u32 b, u32 c) { return a ^ b ^ c; });
  add(table, "v_and_or_b32", [](u32 a, u32 b, u32 c) { return (a & b) | c; });
  add(table, "v_lshl_or_b32", [](u32 a, u32 count, u32 c) { return a << count % 32 | c; });

  add(table, "v_lshlrev_b16 v_pk_lshlrev_b16", [](u16 count, u16 a) -> u16 { return a << count % 16; });
  add(table, "v_lshrrev_b16 v_pk_lshrrev_b16", [](u16 count, u16 a) -> u16 { return a >> count % 16; });
  add(table, "v_ashrrev_i16 v_pk_ashrrev_i16", [](u16 count, i16 a) -> i16 { return a >> count % 16; });
  add(table, "v_lshlrev_b32", [](u32 count, u32 a) { return a << count % 32; });
  add(table, "v_lshrrev_b32", [](u32 count, u32 a) { return a >> count % 32; });
  add(table, "v_ashrrev_i32", [](u32 count, i32 a) { return a >> count % 32; });
  add(table, "v_lshlrev_b64", [](u32 count, u64 a) { return a << count % 64; });
  add(table, "v_lshrrev_b64", [](u32 count, u64 a) { return a >> count % 64; });
  add(table, "v_ashrrev_i64", [](u32 count, i64 a) { return a >> count % 64; });
  add(table, "v_alignbit_b32", [](u32 a, u32 b, u16 count) -> u32 { return joined(a, b) >> count % 32; });
  add(table, "v_alignbyte_b32", [](u32 a, u32 b, u16 count) -> u32 { return joined(a, b) >> count % 4 * 8; });

  add(table, "v_bfe_u32", [](u32 a, u32 offset, u32 width) { return bitField(a, offset % 32, width % 32); });
  add(table, "v_bfe_i32", [](i32 a, u32 offset, u32 width) { return bitField(a, offset % 32, width % 32); });
  add(table, "v_bfi_b32", [](u32 mask, u32 a, u32 b) { return (a & mask) | (b & ~mask); });
  add(table, "v_bfm_b32", [](u32 width, u32 offset) { return fieldMask<u32>(width, offset); });
  add(table, "v_bcnt_u32_b32", [](u32 a, u32 b) { return std::popcount(a) + b; });
  addSerial(table, "v_bfrev_b32", [](u32 a) { return reversed(a); });
  addSerial(table, "v_clz_i32_u32 v_ffbh_u32", [](u32 a) { return leadingZeros(a); });
  addSerial(table, "v_ctz_i32_b32 v_ffbl_b32", [](u32 a) { return trailingZeros(a); });
  addSerial(table, "v_cls_i32 v_ffbh_i32 s_cls_i32 s_flbit_i32", [](i32 a) { return leadingSignBits(a); });
}

void addFieldwise(Table& table) {
  add(table, "v_perm_b32", [](u32 a, u32 b, u32 selectors) -> u32 {
    return sumOfFields(8, [&](u32 at) { return permutedByte(joined(a, b), bitsAt(selectors, at, 8)) << at; });
  });
  addSerial(table, "v_lerp_u8", [](u32 a, u32 b, u32 roundsUp) -> u32 {
    return sumOfFields(
        8, [&](u32 at) { return (bitsAt(a, at, 8) + bitsAt(b, at, 8) + bitsAt(roundsUp, at, 1)) / 2 << at; });
  });
  addSerial(table, "v_sad_u8", [](u32 a, u32 b, u32 c) { return Exact<u32>{distance(a, b, 8) + c}; });
  addSerial(table, "v_sad_hi_u8",
            [](u32 a, u32 b, u32 c) { return Exact<u32>{(distance(a, b, 8) << 16U) + c}; });
  addSerial(table, "v_msad_u8", [](u32 a, u32 b, u32 c) { return Exact<u32>{distance(a, b, 8, true) + c}; });
  addSerial(table, "v_sad_u16", [](u32 a, u32 b, u32 c) { return Exact<u32>{distance(a, b, 16) + c}; });
  addSerial(table, "v_sad_u32", [](u32 a, u32 b, u32 c) { return Exact<u32>{distance(a, b, 32) + c}; });

  add(table, "v_dot4_u32_u8", [](u32 a, u32 b, u32 c) { return Exact<u32>{dot(a, b, 8, 0) + c}; });
  add(table, "v_dot4_i32_i8 v_dot4c_i32_i8",
      [](u32 a, u32 b, i32 c) { return Exact<i32>{dot(a, b, 8, 3) + c}; });
  add(table, "v_dot4_i32_iu8",
      [](u32 a, u32 b, i32 c, u32 signs) { return Exact<i32>{dot(a, b, 8, signs) + c}; });
  addSerial(table, "v_dot8_u32_u4", [](u32 a, u32 b, u32 c) { return Exact<u32>{dot(a, b, 4, 0) + c}; });
  addSerial(table, "v_dot8_i32_i4 v_dot8c_i32_i4",
            [](u32 a, u32 b, i32 c) { return Exact<i32>{dot(a, b, 4, 3) + c}; });
  addSerial(table, "v_dot8_i32_iu4",
            [](u32 a, u32 b, i32 c, u32 signs) { return Exact<i32>{dot(a, b, 4, signs) + c}; });
  addSerial(table, "v_dot2_u32_u16",
            [](Pair<u16> a, Pair<u16> b, u32 c) { return Exact<u32>{dot(toBits(a), toBits(b), 16, 0) + c}; });
  addSerial(table, "v_dot2_i32_i16 v_dot2c_i32_i16",
            [](Pair<i16> a, Pair<i16> b, i32 c) { return Exact<i32>{dot(toBits(a), toBits(b), 16, 3) + c}; });
}

}  // namespace

void addIntegerRows(Table& table) {
  addMoves(table);
  addSums(table);
  addProducts(table);
  addBitwise(table);
  addFieldwise(table);
}

}  // namespace kzig::sim::gcn
