#include "device/drivers/vulkan_api.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/bug.h"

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
  if (result < VK_SUCCESS) throw UserError(fmt::format("Vulkan cannot {}: {}", action, causeOf(result)));
}

Adapter::Adapter(const Api& api, VkPhysicalDevice device) : handle(device) {
  api.vkGetPhysicalDeviceProperties(handle, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_3) return;
  VkPhysicalDeviceProperties2 chain = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &properties11_};
  api.vkGetPhysicalDeviceProperties2(handle, &chain);
  api.vkGetPhysicalDeviceMemoryProperties(handle, &memory);
  queryFeatures(api);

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

void Adapter::queryFeatures(const Api& api) {
  const auto offered = listAll<VkExtensionProperties>([&](uint32_t* count, VkExtensionProperties* items) {
    check(api.vkEnumerateDeviceExtensionProperties(handle, nullptr, count, items),
          "list a device's extensions");
  });
  const auto link = [&](auto& more) { more.pNext = std::exchange(features.pNext, &more); };
  const auto linkIfOffered = [&](std::string_view name, auto& more) {
    if (std::ranges::none_of(offered, [&](const auto& entry) { return name == entry.extensionName; })) return;
    extensions.push_back(name.data());
    link(more);
  };
  link(features11_);
  link(features12_);
  link(features13_);
  linkIfOffered(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, floatAtomics_);
  linkIfOffered(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME, sharedLayout_);
  api.vkGetPhysicalDeviceFeatures2(handle, &features);
  // It costs time, and does not cover device addresses.
  features.features.robustBufferAccess = VK_FALSE;
}

std::string_view Adapter::lack() const {
  if (properties.apiVersion < VK_API_VERSION_1_3) return "Vulkan 1.3";
  if (features12_.bufferDeviceAddress == VK_FALSE) return "bufferDeviceAddress";
  if (!family) return "a compute queue with timestamps";
  return {};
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
  KZIG_FEATURE("AtomicFloat32AddEXT", floatAtomics_, shaderBufferFloat32AtomicAdd);
  KZIG_FEATURE("AtomicFloat64AddEXT", floatAtomics_, shaderBufferFloat64AtomicAdd);
  KZIG_FEATURE("StorageBuffer8BitAccess", features12_, storageBuffer8BitAccess);
  KZIG_FEATURE("StorageBuffer16BitAccess", features11_, storageBuffer16BitAccess);
  KZIG_FEATURE("StoragePushConstant8", features12_, storagePushConstant8);
  KZIG_FEATURE("StoragePushConstant16", features11_, storagePushConstant16);
  KZIG_FEATURE("WorkgroupMemoryExplicitLayoutKHR", sharedLayout_, workgroupMemoryExplicitLayout);
  KZIG_FEATURE("WorkgroupMemoryExplicitLayout8BitAccessKHR", sharedLayout_,
               workgroupMemoryExplicitLayout8BitAccess);
  KZIG_FEATURE("WorkgroupMemoryExplicitLayout16BitAccessKHR", sharedLayout_,
               workgroupMemoryExplicitLayout16BitAccess);
#undef KZIG_FEATURE
  const VkSubgroupFeatureFlags waves = properties11_.subgroupSupportedOperations;
  all.push_back({"GroupNonUniformBallot", "subgroup ballots", (waves & VK_SUBGROUP_FEATURE_BALLOT_BIT) != 0});
  all.push_back(
      {"GroupNonUniformShuffle", "subgroup shuffles", (waves & VK_SUBGROUP_FEATURE_SHUFFLE_BIT) != 0});
  return all;
}

}  // namespace kzig::device::drivers::vulkan
