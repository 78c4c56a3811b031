#include "target/chips.h"

#include <algorithm>

#include "support/bug.h"

namespace kzig {
namespace {

#include "target/chip_tables.inc"

constexpr ChipFamily kX86 = {"x86", kX86Features, kX86Chips};
constexpr ChipFamily kNvptx = {"nvptx", kNvptxFeatures, kNvptxChips};
constexpr ChipFamily kAmdgcn = {"amdgcn", kAmdgcnFeatures, kAmdgcnChips};

constexpr ChipFamily kSpirv = {"spirv", kSpirvFeatures, kSpirvChips};
constexpr ChipFamily kAarch64 = {"aarch64", kAarch64Features, kAarch64Chips};
constexpr ChipFamily kArm = {"arm", kArmFeatures, kArmChips};
constexpr ChipFamily kRiscv = {"riscv", kRiscvFeatures, kRiscvChips};
constexpr ChipFamily kSparc = {"sparc", kSparcFeatures, kSparcChips};
constexpr ChipFamily kWasm = {"wasm", kWasmFeatures, kWasmChips};

}  // namespace

std::optional<uint32_t> ChipFamily::findFeature(std::string_view featureName) const {
  const auto found = std::ranges::find(features, featureName, &Feature::name);
  if (found == features.end()) return std::nullopt;
  return static_cast<uint32_t>(found - features.begin());
}

const Chip* ChipFamily::findChip(std::string_view chipName) const {
  const auto found = std::ranges::lower_bound(chips, chipName, {}, &Chip::name);
  return found != chips.end() && found->name == chipName ? &*found : nullptr;
}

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
    case Arch::spirv64: return kSpirv;
    case Arch::aarch64: return kAarch64;
    case Arch::arm: return kArm;
    case Arch::riscv64: return kRiscv;
    case Arch::sparc64: return kSparc;
    case Arch::wasm32: return kWasm;
  }
  bug("unknown architecture");
}

}  // namespace kzig
