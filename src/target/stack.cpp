#include "target/stack.h"

#include <algorithm>

namespace kzig {

uint32_t stackLimitOf(const Target& target) {
  // CUDA's limit on local memory. SPIR-V states none, and gets the same.
  if (target.arch != Arch::amdgcn) return 512 << 10;
  // The field WAVESIZE of the register COMPUTE_TMPRING_SIZE counts a wave's scratch memory in granules.
  const uint32_t generation = target.generation();
  const uint32_t granule = generation >= 11 ? 256 : 1024;
  const uint32_t fieldBits = generation >= 12 ? 18 : generation == 11 ? 15 : 13;
  return granule * ((1U << fieldBits) - 1) / target.waveSize();
}

uint32_t defaultStackFor(const StackNeed& need, const Target& target) {
  const uint64_t bytes = need.isBounded ? need.bytes : std::max<uint64_t>(kDefaultStackBytes, 2 * need.bytes);
  return std::min<uint64_t>(bytes, stackLimitOf(target));
}

}  // namespace kzig
