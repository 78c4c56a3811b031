// The twin of matmul.zig.
#include "prelude.cuh"

struct Matrix {
  const float* data;
  u32 rows, cols;

  DEVICE float at(u32 row, u32 col) const { return row < rows && col < cols ? data[row * cols + col] : 0; }
};

template <u32 tile, u32 block, u32 depth = 16>
DEVICE void gemm(Matrix a, Matrix b, float* c) {
  constexpr u32 side = tile / block, items = side * side;
  static_assert(tile * depth % items == 0, "the items must stage a tile in whole passes");
  __shared__ float a_tile[depth][tile + 1];
  __shared__ float b_tile[depth][tile];

  u32 x = item_id(0), y = item_id(1);
  u32 top = group_id(1) * tile, left = group_id(0) * tile;

  float acc[block][block] = {};
  for (u32 k0 = 0; k0 < a.cols; k0 += depth) {
#pragma unroll
    for (u32 pass = 0; pass < tile * depth / items; pass++) {
      u32 e = local_index() + pass * items;
      a_tile[e % depth][e / depth] = a.at(top + e / depth, k0 + e % depth);
      b_tile[e / tile][e % tile] = b.at(k0 + e / tile, left + e % tile);
    }
    barrier();
    for (u32 step = 0; step < depth; step++) {
      float from_a[block], from_b[block];
#pragma unroll
      for (u32 i = 0; i < block; i++) {
        from_a[i] = a_tile[step][y + i * side];
        from_b[i] = b_tile[step][x + i * side];
      }
#pragma unroll
      for (u32 i = 0; i < block; i++) {
#pragma unroll
        for (u32 j = 0; j < block; j++) acc[i][j] = fmaf(from_a[i], from_b[j], acc[i][j]);
      }
    }
    barrier();
  }

#pragma unroll
  for (u32 i = 0; i < block; i++) {
#pragma unroll
    for (u32 j = 0; j < block; j++) {
      u32 row = top + y + i * side, col = left + x + j * side;
      if (row < a.rows && col < b.cols) c[row * b.cols + col] = acc[i][j];
    }
  }
}

extern "C" __global__ void matmul(u32 m, u32 n, u32 k, const float* a, const float* b, float* c) {
  gemm<64, 4>({a, m, k}, {b, k, n}, c);
}
