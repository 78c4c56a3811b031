#include "target/chips.h"

#include <algorithm>

#include "support/bug.h"

namespace kzig {
namespace {

#include "target/chip_tables.inc"

constexpr ChipFamily kX86 = {"x86", kX86Features, kX86Chips};
constexpr ChipFamily kNvptx = {"nvptx", kNvptxFeatures, kNvptxChips};
constexpr ChipFamily kAmdgcn = {"amdgcn", kAmdgcnFeatures, kAmdgcnChips};

template <typename Row>
const Row* findByName(std::span<const Row> rows, std::string_view name) {
  const auto found = std::ranges::lower_bound(rows, name, {}, &Row::name);
  return found != rows.end() && found->name == name ? &*found : nullptr;
}

}  // namespace

std::optional<uint32_t> ChipFamily::findFeature(std::string_view featureName) const {
  const Feature* feature = findByName(features, featureName);
  if (feature == nullptr) return std::nullopt;
  return static_cast<uint32_t>(feature - features.data());
}

const Chip* ChipFamily::findChip(std::string_view chipName) const { return findByName(chips, chipName); }

FeatureSet ChipFamily::featuresOf(const Chip& chip) const {
  FeatureSet set;
  for (const uint16_t feature : chip.features) enable(set, feature);
  return set;
}

void ChipFamily::enable(FeatureSet& set, uint32_t feature) const {
  if (set.contains(feature)) return;
  set.add(feature);
  for (const uint16_t implied : features[feature].implies) enable(set, implied);
}

void ChipFamily::disable(FeatureSet& set, uint32_t feature) const {
  if (!set.contains(feature)) return;
  set.remove(feature);
  for (uint32_t other = 0; other < features.size(); ++other) {
    if (std::ranges::count(features[other].implies, feature) != 0) disable(set, other);
  }
}

const ChipFamily& chipFamily(Arch arch) {
  switch (arch) {
    case Arch::x86_64: return kX86;
    case Arch::nvptx64: return kNvptx;
    case Arch::amdgcn: return kAmdgcn;
  }
  bug("unknown architecture");
}

}  // namespace kzig
