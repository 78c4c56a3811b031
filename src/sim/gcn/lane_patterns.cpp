#include "sim/gcn/lane_patterns.h"

#include "sim/gcn/registers.h"

namespace kzig::sim::gcn {
namespace {

/// Each two bits of `pattern` are the source of one lane of a quad.
uint32_t quadSource(uint32_t lane, uint32_t pattern) {
  return (lane & ~3U) | bitsAt(pattern, lane % 4 * 2, 2);
}

}  // namespace

uint32_t dppSource(uint32_t lane, uint32_t control) {
  constexpr uint32_t kNone = kMaxLanes;
  if (control < row_shl) return quadSource(lane, control);
  const uint32_t column = lane % kRowSize;
  const uint32_t row = lane - column;
  const uint32_t amount = control % kRowSize;
  switch (control - amount) {
    case row_shl: return column + amount < kRowSize ? lane + amount : kNone;
    case row_shr: return column >= amount ? lane - amount : kNone;
    case row_ror: return row + (column - amount) % kRowSize;
    case row_share: return row + amount;
    case row_xmask: return lane ^ amount;
    default: break;
  }
  switch (control) {
    case wave_shl: return lane + 1;
    case wave_rol: return (lane + 1) % kMaxLanes;
    case wave_shr: return lane - 1;
    case wave_ror: return (lane - 1) % kMaxLanes;
    case row_mirror: return lane ^ (kRowSize - 1);
    case row_half_mirror: return lane ^ (kRowSize / 2 - 1);
    case row_bcast15: return row - 1;
    case row_bcast31: return lane >= kHalfSize ? kHalfSize - 1 : kNone;
    default: return kNone;
  }
}

bool isDppWritten(uint32_t lane, uint32_t rows, uint32_t banks) {
  return hasLane(rows, lane / kRowSize) && hasLane(banks, lane % kRowSize / kBankSize);
}

uint32_t dpp8Source(uint32_t lane, uint32_t pattern) {
  return (lane & ~7U) | bitsAt(pattern, lane % 8 * 3, 3);
}

uint32_t rowSource(uint32_t lane, uint64_t pattern, bool crossesRows) {
  const uint32_t column = lane % kRowSize;
  const uint32_t row = (lane - column) ^ (crossesRows ? kRowSize : 0);
  return row + bitsAt(pattern, column * 4, 4);
}

uint32_t swizzleSource(uint32_t lane, uint32_t pattern) {
  constexpr uint32_t kQuadSwizzle = 0x8000;
  if (pattern >= kQuadSwizzle) return quadSource(lane, pattern);
  const uint32_t withinHalf = (((lane & pattern) | (pattern >> 5)) ^ (pattern >> 10)) % kHalfSize;
  return lane / kHalfSize * kHalfSize + withinHalf;
}

}  // namespace kzig::sim::gcn
