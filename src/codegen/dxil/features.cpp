#include "codegen/dxil/features.h"

#include <array>

#include "support/format.h"

namespace kzig::codegen::dxil {
namespace {

struct FeatureInfo {
  Feature feature;
  uint64_t containerFlag;
  uint64_t entryFlag;
  /// Empty if every device has it.
  std::string_view capability = {};
  /// What Direct3D 12 calls its support of it.
  std::string_view requirement = {};
  std::string_view purpose = {};
};

constexpr uint64_t bit(unsigned number) { return uint64_t{1} << number; }

constexpr auto kFeatures = std::to_array<FeatureInfo>({
    {Feature::raw_buffers, 0, bit(4)},
    {Feature::many_buffers, bit(3), bit(15), "Max64UAVs", "D3D_FEATURE_LEVEL_11_1", "more than 8 buffers"},
    {Feature::int64, bit(15), bit(20), "Int64Ops", "Int64ShaderOps", "64-bit integers"},
    {Feature::doubles, bit(0), bit(2), "Doubles", "DoublePrecisionFloatShaderOps", "f64"},
    // Direct3D 12 has no query for these but that for doubles.
    {Feature::double_extensions, bit(5), bit(6), "DoubleExtensions"},
    {Feature::waves, bit(14), bit(19), "WaveOps", "WaveOps", "waves"},
    {Feature::wide_shared_atomics, bit(23), bit(28), "AtomicInt64OnGroupShared",
     "AtomicInt64OnGroupSharedSupported", "64-bit atomics in shared memory"},
});

uint64_t flagsOf(Features features, uint64_t FeatureInfo::* flag) {
  uint64_t flags = 0;
  for (const FeatureInfo& info : kFeatures) {
    if (features.has(info.feature)) flags |= info.*flag;
  }
  return flags;
}

}  // namespace

uint64_t containerFlags(Features features) { return flagsOf(features, &FeatureInfo::containerFlag); }

uint64_t entryFlags(Features features) { return flagsOf(features, &FeatureInfo::entryFlag); }

std::vector<std::string> capabilitiesOf(ShaderModel model, Features features) {
  std::vector<std::string> names = {fmt::format("cs_6_{}", minorVersion(model))};
  for (const FeatureInfo& info : kFeatures) {
    if (features.has(info.feature) && !info.capability.empty()) names.emplace_back(info.capability);
  }
  return names;
}

std::vector<abi::Requirement> requirementsOf(ShaderModel model, Features features) {
  std::vector<abi::Requirement> all = {{fmt::format("D3D_SHADER_MODEL_6_{}", minorVersion(model)),
                                        fmt::format("shader model 6.{}", minorVersion(model))}};
  for (const FeatureInfo& info : kFeatures) {
    if (features.has(info.feature) && !info.requirement.empty())
      all.push_back({std::string(info.requirement), std::string(info.purpose)});
  }
  return all;
}

}  // namespace kzig::codegen::dxil
