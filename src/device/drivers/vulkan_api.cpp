#include "device/drivers/vulkan_api.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/system_fault.h"

namespace kzig::device::drivers::vulkan {
namespace {

std::string causeOf(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "the device is out of memory";
    case VK_ERROR_INITIALIZATION_FAILED: return "the driver did not initialise";
    case VK_ERROR_DEVICE_LOST: return "the device was lost, as after a bad access or too long a run";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no driver is installed";
    default: return fmt::format("VkResult {}", static_cast<int>(result));
  }
}

}  // namespace

void check(VkResult result, std::string_view action) {
  if (result < VK_SUCCESS) throw SystemFault(fmt::format("Vulkan cannot {}: {}", action, causeOf(result)));
}

Adapter::Adapter(const Api& api, VkPhysicalDevice device) : handle(device) {
  api.vkGetPhysicalDeviceProperties(handle, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_3) return;
  properties11_.pNext = &properties12_;
  VkPhysicalDeviceProperties2 chain = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties11_};
  api.vkGetPhysicalDeviceProperties2(handle, &chain);
  api.vkGetPhysicalDeviceMemoryProperties(handle, &memory);

  features.pNext = &features11_;
  features11_.pNext = &features12_;
  features12_.pNext = &features13_;
  api.vkGetPhysicalDeviceFeatures2(handle, &features);
  // It costs time, and does not cover device addresses.
  features.features.robustBufferAccess = VK_FALSE;

  const auto families =
      listAll<VkQueueFamilyProperties>([&](uint32_t* count, VkQueueFamilyProperties* items) {
        api.vkGetPhysicalDeviceQueueFamilyProperties(handle, count, items);
      });
  const auto found = std::ranges::find_if(families, [](const VkQueueFamilyProperties& candidate) {
    return (candidate.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0 && candidate.timestampValidBits != 0;
  });
  if (found != families.end())
    family = {static_cast<uint32_t>(found - families.begin()), found->timestampValidBits};
}

std::string_view Adapter::lack() const {
  if (properties.apiVersion < VK_API_VERSION_1_3) return "Vulkan 1.3";
  return family ? "" : "a compute queue with timestamps";
}

DeviceFacts Adapter::facts() const {
  const VkPhysicalDeviceLimits& limits = properties.limits;
  return {.name = properties.deviceName,
          .triple = "spirv64-vulkan",
          .limits = {.groupItems = limits.maxComputeWorkGroupInvocations,
                     .groupSize = std::to_array(limits.maxComputeWorkGroupSize),
                     .groups = std::to_array(limits.maxComputeWorkGroupCount),
                     .sharedBytes = limits.maxComputeSharedMemorySize,
                     .parameterBytes = limits.maxPushConstantsSize,
                     .bufferBytes = properties11_.maxMemoryAllocationSize},
          .lack = std::string(lack())};
}

std::vector<OptionalCapability> Adapter::optionalCapabilities() const {
  std::vector<OptionalCapability> all;
#define KZIG_FEATURE(capability, group, feature) \
  all.push_back({capability, #feature, (group).feature == VK_TRUE})
  KZIG_FEATURE("Int8", features12_, shaderInt8);
  KZIG_FEATURE("Int16", features.features, shaderInt16);
  KZIG_FEATURE("Int64", features.features, shaderInt64);
  KZIG_FEATURE("Float16", features12_, shaderFloat16);
  KZIG_FEATURE("Float64", features.features, shaderFloat64);
  KZIG_FEATURE("Int64Atomics", features12_, shaderBufferInt64Atomics);
  KZIG_FEATURE("StorageBuffer8BitAccess", features12_, storageBuffer8BitAccess);
  KZIG_FEATURE("StorageBuffer16BitAccess", features11_, storageBuffer16BitAccess);
  KZIG_FEATURE("SignedZeroInfNanPreserve", properties12_, shaderSignedZeroInfNanPreserveFloat32);
#undef KZIG_FEATURE
  const VkSubgroupFeatureFlags waves = properties11_.subgroupSupportedOperations;
  all.push_back({"GroupNonUniformBallot", "subgroup ballots", (waves & VK_SUBGROUP_FEATURE_BALLOT_BIT) != 0});
  all.push_back(
      {"GroupNonUniformShuffle", "subgroup shuffles", (waves & VK_SUBGROUP_FEATURE_SHUFFLE_BIT) != 0});
  return all;
}

}  // namespace kzig::device::drivers::vulkan
