// The twin of scan.zig.
#include "prelude.cuh"

constexpr u32 items = 256, max_waves = items / 4, per_item = 4;

DEVICE u32 scan_in_place(u32* values, u32 len) {
  u32 sum = 0;
  for (u32 i = 0; i < len; i++) {
    u32 next = sum + values[i];
    values[i] = sum;
    sum = next;
  }
  return sum;
}

DEVICE u32 scan_by_wave(u32* values, u32 len) {
  u32 carry = 0;
  for (u32 start = 0; start < len; start += wave_size()) {
    u32 i = start + lane_id();
    u32 value = i < len ? values[i] : 0;
    u32 through = carry + wave_scan_add(value);
    if (i < len) values[i] = through - value;
    carry = shuffle(through, wave_size() - 1);
  }
  return carry;
}

extern "C" __global__ void scan(u32 n, const u32* src, u32* dst, u32* totals) {
  __shared__ u32 wave_sums[max_waves];
  u32 rank = wave_id() * wave_size() + lane_id();
  u32 first = (group_id(0) * items + rank) * per_item;
  u32 count = first < n ? lesser(n - first, per_item) : 0;

  u32 mine[per_item];
  for (u32 i = 0; i < count; i++) mine[i] = src[first + i];

  u32 sum = scan_in_place(mine, count);
  u32 through = wave_scan_add(sum);
  if (lane_id() == wave_size() - 1) wave_sums[wave_id()] = through;
  barrier();

  if (wave_id() == 0) {
    u32 total = scan_by_wave(wave_sums, wave_count());
    if (lane_id() == 0) totals[group_id(0)] = total;
  }
  barrier();

  u32 before = wave_sums[wave_id()] + (through - sum);
  for (u32 i = 0; i < count; i++) dst[first + i] = before + mine[i];
}
