// The twin of saxpy.zig.
#include "prelude.cuh"

extern "C" __global__ void saxpy(u32 n, float a, const float* x, float* y) {
  u32 i = global_id(0);
  if (i < n) y[i] = fmaf(a, x[i], y[i]);
}
