// The twin of histogram.zig.
#include "prelude.cuh"

constexpr u32 bin_count = 256;

DEVICE i32 brightness(u32 pixel) {
  return (77 * (pixel & 255) + 150 * (pixel >> 8 & 255) + 29 * (pixel >> 16 & 255)) >> 8;
}

extern "C" __global__ void histogram(u32 n, i32 bias, const u32* pixels, u32* bins) {
  __shared__ u32 counts[bin_count];
  for (u32 slot = item_id(0); slot < bin_count; slot += group_size(0)) counts[slot] = 0;
  barrier();

  for (u32 i = global_id(0); i < n; i += global_size(0)) {
    u32 pixel = pixels[i];
    if (pixel >> 24 == 0) continue;
    atomic_add(&counts[greater(0, lesser<i32>(bias + brightness(pixel), bin_count - 1))], 1u);
  }
  barrier();

  for (u32 slot = item_id(0); slot < bin_count; slot += group_size(0))
    if (counts[slot] != 0) atomic_add(&bins[slot], counts[slot]);
}
