// The twin of mandelbrot.zig.
#include "prelude.cuh"

struct Complex {
  float re, im;

  DEVICE Complex operator+(Complex o) const { return {re + o.re, im + o.im}; }
  DEVICE Complex squared() const { return {re * re - im * im, 2 * re * im}; }
  DEVICE float norm() const { return re * re + im * im; }
};

constexpr u32 palette_len = 48, black = 0xff000000;

struct Palette {
  u32 colours[palette_len];
};

__host__ __device__ constexpr Palette make_palette() {
  Palette table = {};
  for (u32 i = 0; i < palette_len; i++) {
    table.colours[i] = black;
    for (u32 third = 0; third < 3; third++) {
      u32 phase = (i + third * palette_len / 3) % palette_len;
      u32 level = phase < palette_len - phase ? phase : palette_len - phase;
      table.colours[i] |= 255 * level / (palette_len / 2) << 8 * third;
    }
  }
  return table;
}

static __device__ const Palette palette = make_palette();

// Gives limit for a point that does not escape.
DEVICE u32 escape_time(Complex c, u32 limit) {
  if ((c + Complex{1, 0}).norm() <= 1.0f / 16) return limit;
  Complex from_cusp = c + Complex{-0.25f, 0};
  float q = from_cusp.norm();
  if (q * (q + from_cusp.re) <= 0.25f * c.im * c.im) return limit;

  Complex z = c;
  for (u32 steps = 0; steps < limit; steps++) {
    if (z.norm() > 4) return steps;
    z = z.squared() + c;
  }
  return limit;
}

extern "C" __global__ void mandelbrot(u32 width, u32 height, float left, float top, float step, u32 limit,
                                      u32* times, u32* image) {
  u32 x = global_id(0), y = global_id(1);
  if (x >= width || y >= height) return;

  u32 steps = escape_time({left + step * x, top - step * y}, limit);
  times[y * width + x] = steps;
  image[y * width + x] = steps < limit ? palette.colours[steps % palette_len] : black;
}
