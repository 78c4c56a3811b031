// The twin of transpose.zig.
#include "prelude.cuh"

constexpr u32 side = 32, rows_per_pass = 8;

extern "C" __global__ void transpose(u32 rows, u32 cols, const float* src, float* dst) {
  __shared__ float tile[side][side + 1];
  u32 top = group_id(1) * side, left = group_id(0) * side, x = item_id(0);

#pragma unroll
  for (u32 pass = 0; pass < side / rows_per_pass; pass++) {
    u32 y = item_id(1) + pass * rows_per_pass;
    if (top + y < rows && left + x < cols) tile[y][x] = src[(top + y) * cols + left + x];
  }
  barrier();
#pragma unroll
  for (u32 pass = 0; pass < side / rows_per_pass; pass++) {
    u32 y = item_id(1) + pass * rows_per_pass;
    if (left + y < cols && top + x < rows) dst[(left + y) * rows + top + x] = tile[x][y];
  }
}
