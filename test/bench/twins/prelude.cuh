// What the .cu kernels need from the platform, for nvcc and for clang without any
// vendor headers (HIP for amdgcn, CUDA for nvptx64). Wave operations move 32-bit
// values and must be reached by every lane of a full wave.
#ifndef PRELUDE_H
#define PRELUDE_H

using u8 = unsigned char;
using i32 = int;
using u32 = unsigned;
using u64 = unsigned long long;

#ifndef __NVCC__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#endif

#define DEVICE __device__ inline __attribute__((always_inline))
#define BY_DIMENSION(name, prefix, beyond) \
  DEVICE u32 name(u32 d) { return d == 0 ? prefix(x) : d == 1 ? prefix(y) : d == 2 ? prefix(z) : beyond; }

#if defined(__NVCC__)

#define ITEM_ID(c) threadIdx.c
#define GROUP_ID(c) blockIdx.c
#define GROUP_SIZE(c) blockDim.c
#define GROUP_COUNT(c) gridDim.c
DEVICE u32 wave_size() { return 32; }
DEVICE void barrier() { __syncthreads(); }
template <class T>
DEVICE T shuffle(T v, u32 lane) {
  return __shfl_sync(~0u, v, lane);
}
template <class T>
DEVICE void atomic_add(T* p, T v) {
  atomicAdd(p, v);
}
template <class T>
DEVICE void atomic_min(T* p, T v) {
  atomicMin(p, v);
}
template <class T>
DEVICE void atomic_max(T* p, T v) {
  atomicMax(p, v);
}

#else

#if defined(__AMDGCN__)
#define ITEM_ID(c) __builtin_amdgcn_workitem_id_##c()
#define GROUP_ID(c) __builtin_amdgcn_workgroup_id_##c()
#define GROUP_SIZE(c) __builtin_amdgcn_workgroup_size_##c()
#define GROUP_COUNT(c) (__builtin_amdgcn_grid_size_##c() / GROUP_SIZE(c))
DEVICE u32 wave_size() { return __builtin_amdgcn_wavefrontsize(); }
DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
DEVICE i32 shuffle_word(i32 v, u32 lane) { return __builtin_amdgcn_ds_bpermute(lane * 4, v); }
DEVICE float expf(float x) { return __builtin_expf(x); }
DEVICE float logf(float x) { return __builtin_logf(x); }
DEVICE float sinf(float x) { return __builtin_sinf(x); }
DEVICE float cosf(float x) { return __builtin_cosf(x); }
#else
#define ITEM_ID(c) __nvvm_read_ptx_sreg_tid_##c()
#define GROUP_ID(c) __nvvm_read_ptx_sreg_ctaid_##c()
#define GROUP_SIZE(c) __nvvm_read_ptx_sreg_ntid_##c()
#define GROUP_COUNT(c) __nvvm_read_ptx_sreg_nctaid_##c()
DEVICE u32 wave_size() { return 32; }
DEVICE void barrier() { __syncthreads(); }
DEVICE i32 shuffle_word(i32 v, u32 lane) { return __nvvm_shfl_sync_idx_i32(~0u, v, lane, 31); }
// The hardware approximations: faster and less exact than nvcc's library versions.
DEVICE float expf(float x) { return __nvvm_ex2_approx_f(x * 1.44269504f); }
DEVICE float logf(float x) { return __nvvm_lg2_approx_f(x) * 0.69314718f; }
DEVICE float sinf(float x) { return __nvvm_sin_approx_f(x); }
DEVICE float cosf(float x) { return __nvvm_cos_approx_f(x); }
#endif

template <class T>
DEVICE T shuffle(T v, u32 lane) {
  return __builtin_bit_cast(T, shuffle_word(__builtin_bit_cast(i32, v), lane));
}
#define RELAXED __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE
template <class T>
DEVICE void atomic_add(T* p, T v) {
  __scoped_atomic_fetch_add(p, v, RELAXED);
}
template <class T>
DEVICE void atomic_min(T* p, T v) {
  __scoped_atomic_fetch_min(p, v, RELAXED);
}
template <class T>
DEVICE void atomic_max(T* p, T v) {
  __scoped_atomic_fetch_max(p, v, RELAXED);
}
DEVICE float sqrtf(float x) { return __builtin_sqrtf(x); }
DEVICE float floorf(float x) { return __builtin_floorf(x); }
DEVICE float fminf(float a, float b) { return __builtin_fminf(a, b); }
DEVICE float fmaxf(float a, float b) { return __builtin_fmaxf(a, b); }
DEVICE float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

#endif

BY_DIMENSION(item_id, ITEM_ID, 0)
BY_DIMENSION(group_id, GROUP_ID, 0)
BY_DIMENSION(group_size, GROUP_SIZE, 1)
BY_DIMENSION(group_count, GROUP_COUNT, 1)

DEVICE u32 global_id(u32 d) { return group_id(d) * group_size(d) + item_id(d); }
DEVICE u32 global_size(u32 d) { return group_count(d) * group_size(d); }
DEVICE u32 local_index() { return (item_id(2) * group_size(1) + item_id(1)) * group_size(0) + item_id(0); }
DEVICE u32 lane_id() { return local_index() % wave_size(); }
DEVICE u32 wave_id() { return local_index() / wave_size(); }
DEVICE u32 wave_count() {
  return (group_size(0) * group_size(1) * group_size(2) + wave_size() - 1) / wave_size();
}

template <class T>
DEVICE T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
DEVICE T greater(T a, T b) {
  return a < b ? b : a;
}
template <class T>
DEVICE T shuffle_xor(T v, u32 mask) {
  return shuffle(v, lane_id() ^ mask);
}

template <class T, class Combine>
DEVICE T wave_reduce(T v, Combine combine) {
  for (u32 mask = wave_size() / 2; mask; mask /= 2) v = combine(v, shuffle_xor(v, mask));
  return v;
}

// Inclusive.
template <class T>
DEVICE T wave_scan_add(T v) {
  for (u32 delta = 1; delta < wave_size(); delta *= 2) {
    T earlier = shuffle(v, (lane_id() - delta) % wave_size());
    if (lane_id() >= delta) v += earlier;
  }
  return v;
}

#endif
