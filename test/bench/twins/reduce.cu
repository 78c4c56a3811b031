// The twin of reduce.zig.
#include "prelude.cuh"

constexpr u32 max_waves = 256 / 4;

struct Add {
  static constexpr i32 identity = 0;
  DEVICE i32 operator()(i32 a, i32 b) const { return a + b; }
  static DEVICE void publish(i32* to, i32 v) { atomic_add(to, v); }
};

struct Min {
  static constexpr i32 identity = 0x7fffffff;
  DEVICE i32 operator()(i32 a, i32 b) const { return lesser(a, b); }
  static DEVICE void publish(i32* to, i32 v) { atomic_min(to, v); }
};

struct Max {
  static constexpr i32 identity = -0x7fffffff - 1;
  DEVICE i32 operator()(i32 a, i32 b) const { return greater(a, b); }
  static DEVICE void publish(i32* to, i32 v) { atomic_max(to, v); }
};

template <class Op>
DEVICE void fold_wave(i32 mine, i32* partials) {
  i32 of_wave = wave_reduce(mine, Op{});
  if (lane_id() == 0) partials[wave_id()] = of_wave;
}

template <class Op>
DEVICE void fold_group(const i32* partials, i32* stat) {
  i32 mine = Op::identity;
  for (u32 wave = lane_id(); wave < wave_count(); wave += wave_size()) mine = Op{}(mine, partials[wave]);
  i32 of_group = wave_reduce(mine, Op{});
  if (lane_id() == 0) Op::publish(stat, of_group);
}

extern "C" __global__ void reduce(u64 n, const i32* data, i32* stats) {
  __shared__ i32 partials[3][max_waves];

  i32 sum = Add::identity, low = Min::identity, high = Max::identity;
  for (u64 i = global_id(0); i < n; i += global_size(0)) {
    i32 value = data[i];
    sum += value;
    low = lesser(low, value);
    high = greater(high, value);
  }

  fold_wave<Add>(sum, partials[0]);
  fold_wave<Min>(low, partials[1]);
  fold_wave<Max>(high, partials[2]);
  barrier();
  if (wave_id() != 0) return;

  fold_group<Add>(partials[0], &stats[0]);
  fold_group<Min>(partials[1], &stats[1]);
  fold_group<Max>(partials[2], &stats[2]);
}
