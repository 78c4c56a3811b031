#include "runtime/drivers/vulkan_api.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/failures.h"

namespace kzig::runtime::drivers::vulkan {
namespace {

/// The oldest releases of Mesa whose lavapipe is known to run long loops to their end, and to fuse `Fma`.
constexpr uint32_t kLongLoopsRelease = VK_MAKE_API_VERSION(0, 26, 1, 0);
constexpr uint32_t kFusingRelease = VK_MAKE_API_VERSION(0, 26, 2, 0);

constexpr const char* kMaximalReconvergence = "VK_KHR_shader_maximal_reconvergence";

bool hasExtension(const Api& api, VkPhysicalDevice device, std::string_view name) {
  const auto all = listAll<VkExtensionProperties>([&](uint32_t* count, VkExtensionProperties* items) {
    check(api.vkEnumerateDeviceExtensionProperties(device, nullptr, count, items), "list its extensions");
  });
  return std::ranges::any_of(all,
                             [&](const VkExtensionProperties& one) { return one.extensionName == name; });
}

}  // namespace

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

void check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return;
  const std::string message = fmt::format("Vulkan cannot {}: {}", action, causeOf(result));
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) throw OutOfDeviceMemory(message);
  throw systemFailure(message);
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
  if (hasExtension(api, handle, VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME)) {
    extensions.push_back(VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME);
    features13_.pNext = &reconvergence_;
  } else if (hasExtension(api, handle, kMaximalReconvergence)) {
    extensions.push_back(kMaximalReconvergence);
    features13_.pNext = &maximalReconvergence_;
  }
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
          .lack = std::string(lack()),
          .isGpu = properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU};
}

Offers Adapter::offers() const {
  Offers all(extensions.begin(), extensions.end());
  const auto note = [&](const char* name, uint32_t isOffered) {
    if (isOffered != 0) all.emplace(name);
  };
#define KZIG_FEATURE(group, feature) note(#feature, (group).feature)
#define KZIG_WAVE_FEATURE(bit) note(#bit, properties11_.subgroupSupportedOperations&(bit))
  KZIG_FEATURE(features.features, shaderInt16);
  KZIG_FEATURE(features.features, shaderInt64);
  KZIG_FEATURE(features.features, shaderFloat64);
  KZIG_FEATURE(features11_, storageBuffer16BitAccess);
  KZIG_FEATURE(features12_, shaderInt8);
  KZIG_FEATURE(features12_, shaderFloat16);
  KZIG_FEATURE(features12_, shaderBufferInt64Atomics);
  KZIG_FEATURE(features12_, shaderSharedInt64Atomics);
  KZIG_FEATURE(features12_, storageBuffer8BitAccess);
  KZIG_FEATURE(features12_, bufferDeviceAddress);
  KZIG_FEATURE(features12_, vulkanMemoryModel);
  KZIG_FEATURE(features12_, vulkanMemoryModelDeviceScope);
  KZIG_FEATURE(features13_, maintenance4);
  KZIG_FEATURE(reconvergence_, shaderSubgroupUniformControlFlow);
  KZIG_FEATURE(properties12_, shaderSignedZeroInfNanPreserveFloat16);
  KZIG_FEATURE(properties12_, shaderSignedZeroInfNanPreserveFloat32);
  KZIG_FEATURE(properties12_, shaderSignedZeroInfNanPreserveFloat64);
  KZIG_FEATURE(properties12_, shaderRoundingModeRTEFloat16);
  KZIG_FEATURE(properties12_, shaderRoundingModeRTEFloat32);
  KZIG_FEATURE(properties12_, shaderRoundingModeRTEFloat64);
  KZIG_WAVE_FEATURE(VK_SUBGROUP_FEATURE_BALLOT_BIT);
  KZIG_WAVE_FEATURE(VK_SUBGROUP_FEATURE_SHUFFLE_BIT);
#undef KZIG_WAVE_FEATURE
#undef KZIG_FEATURE
  if (adaptation().reconvergesMaximally)
    all.insert(
        {VK_KHR_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_EXTENSION_NAME, "shaderSubgroupUniformControlFlow"});
  return all;
}

Adaptation Adapter::adaptation() const {
  return {subnormalWidths(), maximalReconvergence_.shaderMaximalReconvergence == VK_TRUE};
}

std::vector<uint32_t> Adapter::subnormalWidths() const {
  bool half = properties12_.shaderDenormPreserveFloat16 == VK_TRUE;
  bool single = properties12_.shaderDenormPreserveFloat32 == VK_TRUE;
  bool wide = properties12_.shaderDenormPreserveFloat64 == VK_TRUE;
  // Widths that are not independent must have the same mode.
  const VkShaderFloatControlsIndependence independence = properties12_.denormBehaviorIndependence;
  if (independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL) half = wide = half && wide;
  if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE) half = single = wide = single && wide;
  std::vector<uint32_t> widths;
  if (half) widths.push_back(16);
  if (single) widths.push_back(32);
  if (wide) widths.push_back(64);
  return widths;
}

void Adapter::checkDriver(const abi::ModuleInfo& module) const {
  if (properties12_.driverID != VK_DRIVER_ID_MESA_LLVMPIPE) return;
  const bool cutsLoops = module.hasLoops && properties.driverVersion < kLongLoopsRelease;
  const bool roundsTwice = module.needsFusedMultiplyAdd && properties.driverVersion < kFusingRelease;
  if (!cutsLoops && !roundsTwice) return;
  throw Failure(fmt::format("the lavapipe of {} may {}; use that of Mesa 26.2 or later",
                            properties12_.driverInfo,
                            cutsLoops ? "end the module's loops early" : "round @mulAdd twice"));
}

}  // namespace kzig::runtime::drivers::vulkan
