#include "codegen/spirv/requirements.h"

#include <array>

#include "support/format.h"

namespace kzig::codegen::spirv {
namespace {

/// What each API calls its support of a capability. Empty if that is not optional, or depends on the use.
struct OptionalCapability {
  spv::Capability capability;
  std::string_view name;
  std::string_view onVulkan;
  std::string_view onOpenCl = {};
};

#define KZIG_CAPABILITY(name) spv::Capability::name, #name
constexpr auto kOptionalCapabilities = std::to_array<OptionalCapability>({
    {KZIG_CAPABILITY(Int8), "shaderInt8"},
    {KZIG_CAPABILITY(Int16), "shaderInt16"},
    {KZIG_CAPABILITY(Int64), "shaderInt64"},
    {KZIG_CAPABILITY(Float16), "shaderFloat16", "cl_khr_fp16"},
    {KZIG_CAPABILITY(Float64), "shaderFloat64", "cl_khr_fp64"},
    {KZIG_CAPABILITY(Int64Atomics), "", "cl_khr_int64_base_atomics"},
    {KZIG_CAPABILITY(StorageBuffer8BitAccess), "storageBuffer8BitAccess"},
    {KZIG_CAPABILITY(StorageBuffer16BitAccess), "storageBuffer16BitAccess"},
    {KZIG_CAPABILITY(PhysicalStorageBufferAddresses), "bufferDeviceAddress"},
    {KZIG_CAPABILITY(VulkanMemoryModel), "vulkanMemoryModel"},
    {KZIG_CAPABILITY(VulkanMemoryModelDeviceScope), "vulkanMemoryModelDeviceScope"},
    {KZIG_CAPABILITY(GroupNonUniformBallot), "VK_SUBGROUP_FEATURE_BALLOT_BIT", "cl_khr_subgroup_ballot"},
    {KZIG_CAPABILITY(GroupNonUniformShuffle), "VK_SUBGROUP_FEATURE_SHUFFLE_BIT", "cl_khr_subgroup_shuffle"},
});
#undef KZIG_CAPABILITY

}  // namespace

std::vector<abi::Requirement> requirementsOf(const Declarations& module) {
  std::vector<abi::Requirement> all;
  for (const OptionalCapability& entry : kOptionalCapabilities) {
    const std::string_view name = module.isVulkan ? entry.onVulkan : entry.onOpenCl;
    if (name.empty() || !module.out.has(entry.capability)) continue;
    all.push_back({std::string(name), fmt::format("SPIR-V's {}", entry.name)});
  }
  for (const auto& [name, purpose] : module.requirements) all.push_back({name, purpose});
  return all;
}

}  // namespace kzig::codegen::spirv
