#pragma once

/// From which lane each lane reads, in the instructions that move values across a wave by a fixed pattern.

#include <cstdint>

namespace kzig::sim::gcn {

/// These patterns see a wave as rows of lanes, and a row as banks.
inline constexpr uint32_t kRowSize = 16;
inline constexpr uint32_t kBankSize = 4;
inline constexpr uint32_t kHalfSize = 32;

/// The values of `dpp_ctrl` above the permutations of a quad. Those that start a run of 16 add an amount.
enum DppControl : uint16_t {
  row_shl = 0x100,
  row_shr = 0x110,
  row_ror = 0x120,
  wave_shl = 0x130,
  wave_rol = 0x134,
  wave_shr = 0x138,
  wave_ror = 0x13c,
  row_mirror = 0x140,
  row_half_mirror = 0x141,
  row_bcast15 = 0x142,
  row_bcast31 = 0x143,
  row_share = 0x150,
  row_xmask = 0x160,
};

/// 64 or more if there is none.
uint32_t dppSource(uint32_t lane, uint32_t control);
/// Whether `row_mask` and `bank_mask` let the lane be written.
bool isDppWritten(uint32_t lane, uint32_t rows, uint32_t banks);
/// Each three bits of `pattern` are the source of one lane among eight.
uint32_t dpp8Source(uint32_t lane, uint32_t pattern);

/// Of `v_permlane16_b32` and `v_permlanex16_b32`. Each four bits of `pattern` are the source of one lane, in
/// its own row or in the neighbouring one.
uint32_t rowSource(uint32_t lane, uint64_t pattern, bool crossesRows);

/// The patterns of `ds_swizzle_b32` from here on rotate, or shuffle for an FFT.
inline constexpr uint32_t kRotatingSwizzle = 0xc000;
/// For a pattern below that.
uint32_t swizzleSource(uint32_t lane, uint32_t pattern);

}  // namespace kzig::sim::gcn
