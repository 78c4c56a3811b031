// The twin of softmax.zig.
#include "prelude.cuh"

constexpr u32 items = 128, max_waves = items / 4;

// Stands for sum * exp(max) without overflowing.
struct Mass {
  float max, sum;

  static DEVICE Mass empty() { return {-3.40282347e38f, 0}; }

  DEVICE Mass merge(Mass other) const {
    float top = fmaxf(max, other.max);
    return {top, sum * expf(max - top) + other.sum * expf(other.max - top)};
  }

  DEVICE Mass across_wave() const {
    Mass all = *this;
    for (u32 mask = wave_size() / 2; mask; mask /= 2)
      all = all.merge({shuffle_xor(all.max, mask), shuffle_xor(all.sum, mask)});
    return all;
  }
};

extern "C" __global__ void softmax(u32 cols, const float* logits, float* probs, float* log_sums) {
  __shared__ Mass of_wave[max_waves];
  u32 row = group_id(0);
  const float* in = logits + row * cols;
  float* out = probs + row * cols;

  Mass mine = Mass::empty();
  for (u32 col = item_id(0); col < cols; col += items) mine = mine.merge({in[col], 1});

  mine = mine.across_wave();
  if (lane_id() == 0) of_wave[wave_id()] = mine;
  barrier();

  Mass total = Mass::empty();
  for (u32 wave = 0; wave < wave_count(); wave++) total = total.merge(of_wave[wave]);

  float scale = 1 / total.sum;
  for (u32 col = item_id(0); col < cols; col += items) out[col] = expf(in[col] - total.max) * scale;
  if (item_id(0) == 0) log_sums[row] = total.max + logf(total.sum);
}
