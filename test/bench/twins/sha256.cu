// The twin of sha256.zig.
#include "prelude.cuh"

constexpr u32 block_len = 64;

template <u32 count>
struct Words {
  u32 at[count];
};
using Digest = Words<8>;

// The first 32 fraction bits of the degree-th roots of the first count primes.
template <u32 count, u32 degree>
__host__ __device__ constexpr Words<count> prime_roots() {
  using u128 = unsigned __int128;
  Words<count> table = {};
  u32 prime = 1;
  for (u32 i = 0; i < count; i++) {
    for (bool composite = true; composite;) {
      prime++;
      composite = false;
      for (u32 divisor = 2; divisor * divisor <= prime; divisor++) composite |= prime % divisor == 0;
    }
    u64 root = 0;
    for (u64 bit = 1ull << 36; bit; bit >>= 1) {
      u128 power = 1;
      for (u32 k = 0; k < degree; k++) power *= root | bit;
      if (power <= u128(prime) << 32 * degree) root |= bit;
    }
    table.at[i] = u32(root);
  }
  return table;
}

DEVICE bool pad(const u8* message, u32 len, u8* block) {
  if (len + 1 + sizeof(u64) > block_len) return false;
  for (u32 i = 0; i < block_len; i++) block[i] = 0;
  for (u32 i = 0; i < len; i++) block[i] = message[i];
  block[len] = 0x80;
  for (u32 i = 0; i < 8; i++) block[block_len - 1 - i] = u8(u64(len) * 8 >> 8 * i);
  return true;
}

DEVICE u32 rotr(u32 x, u32 amount) { return x >> amount | x << (32 - amount); }

DEVICE Digest compress(const u8* block) {
  constexpr Digest initial = prime_roots<8, 2>();
  constexpr Words<64> round_keys = prime_roots<64, 3>();

  u32 w[16];
#pragma unroll
  for (u32 i = 0; i < 16; i++)
    w[i] = u32(block[4 * i]) << 24 | block[4 * i + 1] << 16 | block[4 * i + 2] << 8 | block[4 * i + 3];

  Digest state = initial;
#pragma unroll
  for (u32 t = 0; t < 64; t++) {
    if (t >= 16) {
      u32 far = w[(t - 15) % 16], near = w[(t - 2) % 16];
      w[t % 16] += (rotr(far, 7) ^ rotr(far, 18) ^ far >> 3) + w[(t - 7) % 16] +
                   (rotr(near, 17) ^ rotr(near, 19) ^ near >> 10);
    }
    auto [a, b, c, d, e, f, g, h] = state.at;
    u32 choice = (e & f) ^ (~e & g);
    u32 majority = (a & b) ^ (a & c) ^ (b & c);
    u32 t1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + choice + round_keys.at[t] + w[t % 16];
    u32 t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + majority;
    state = {{t1 + t2, a, b, c, d + t1, e, f, g}};
  }
#pragma unroll
  for (u32 i = 0; i < 8; i++) state.at[i] += initial.at[i];
  return state;
}

extern "C" __global__ void sha256(u32 n, const u8* text, const u32* offsets, Digest* digests, u32* rejected) {
  u32 i = global_id(0);
  if (i >= n) return;
  u8 block[block_len];
  if (pad(text + offsets[i], offsets[i + 1] - offsets[i], block)) {
    digests[i] = compress(block);
  } else {
    atomic_add(rejected, 1u);
    digests[i] = {};
  }
}
