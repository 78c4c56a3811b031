#pragma once

/// Most x86 hosts have wider vectors than the build may assume, and fused multiply-add. A function with the
/// attribute `KZIG_WIDE_VECTORS` uses those, and may be called only if `hasWideVectors()`.

#ifdef __x86_64__
#define KZIG_WIDE_VECTORS gnu::target("avx2,bmi,bmi2,fma,f16c")
#else
#define KZIG_WIDE_VECTORS
#endif

namespace kzig::sim::gcn {

inline bool hasWideVectors() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
#else
  return true;
#endif
}

}  // namespace kzig::sim::gcn
