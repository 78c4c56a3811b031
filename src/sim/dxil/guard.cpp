#include "sim/dxil/guard.h"

#include "support/format.h"

namespace kzig::sim::dxil {

void Guard::check(Group& group, Site site, Word guard, Word offset) {
  Guard& self = *reinterpret_cast<Guard*>(guard);
  const SiteFacts& access = self.sites_[site];
  const uint64_t size = self.memories_[access.memory].size;
  if (offset < size && access.bytes <= size - offset && offset % access.alignment == 0) return;
  group.failFor(site, self.describe(access, offset));
}

const char* Guard::describe(const SiteFacts& access, uint64_t offset) {
  const Variable& memory = memories_[access.memory];
  const std::scoped_lock lock(mutex_);
  if (offset % access.alignment != 0) {
    deeds_.push_back(fmt::format("made a misaligned access: it needs a multiple of {}, but is at {}",
                                 access.alignment, memory.describe(offset)));
  } else {
    deeds_.push_back("accessed " + memory.describe(memory.holds(offset) ? memory.size : offset));
  }
  return deeds_.back().c_str();
}

}  // namespace kzig::sim::dxil
