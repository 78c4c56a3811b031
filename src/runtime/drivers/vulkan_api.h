#pragma once

/// Vulkan's entry points, and what its physical devices offer.

#include <vulkan/vulkan_core.h>

#include <optional>
#include <string_view>
#include <vector>

#include "runtime/drivers/library.h"
#include "runtime/drivers/spirv_adaptation.h"
#include "runtime/drivers/spirv_module.h"

namespace kzig::runtime::drivers::vulkan {

struct Api {
  Library library = {"Vulkan", {"libvulkan.so.1"}};

  KZIG_ENTRY(vkAllocateCommandBuffers);
  KZIG_ENTRY(vkAllocateMemory);
  KZIG_ENTRY(vkBeginCommandBuffer);
  KZIG_ENTRY(vkBindBufferMemory);
  KZIG_ENTRY(vkCmdBindPipeline);
  KZIG_ENTRY(vkCmdCopyBuffer);
  KZIG_ENTRY(vkCmdDispatch);
  KZIG_ENTRY(vkCmdFillBuffer);
  KZIG_ENTRY(vkCmdPipelineBarrier);
  KZIG_ENTRY(vkCmdPushConstants);
  KZIG_ENTRY(vkCmdResetQueryPool);
  KZIG_ENTRY(vkCmdWriteTimestamp);
  KZIG_ENTRY(vkCreateBuffer);
  KZIG_ENTRY(vkCreateCommandPool);
  KZIG_ENTRY(vkCreateComputePipelines);
  KZIG_ENTRY(vkCreateDevice);
  KZIG_ENTRY(vkCreateInstance);
  KZIG_ENTRY(vkCreatePipelineLayout);
  KZIG_ENTRY(vkCreateQueryPool);
  KZIG_ENTRY(vkCreateShaderModule);
  KZIG_ENTRY(vkDestroyBuffer);
  KZIG_ENTRY(vkDestroyCommandPool);
  KZIG_ENTRY(vkDestroyDevice);
  KZIG_ENTRY(vkDestroyInstance);
  KZIG_ENTRY(vkDestroyPipeline);
  KZIG_ENTRY(vkDestroyPipelineLayout);
  KZIG_ENTRY(vkDestroyQueryPool);
  KZIG_ENTRY(vkDestroyShaderModule);
  KZIG_ENTRY(vkEndCommandBuffer);
  KZIG_ENTRY(vkEnumerateDeviceExtensionProperties);
  KZIG_ENTRY(vkEnumeratePhysicalDevices);
  KZIG_ENTRY(vkFreeMemory);
  KZIG_ENTRY(vkGetBufferDeviceAddress);
  KZIG_ENTRY(vkGetBufferMemoryRequirements);
  KZIG_ENTRY(vkGetDeviceQueue);
  KZIG_ENTRY(vkGetPhysicalDeviceFeatures2);
  KZIG_ENTRY(vkGetPhysicalDeviceMemoryProperties);
  KZIG_ENTRY(vkGetPhysicalDeviceProperties);
  KZIG_ENTRY(vkGetPhysicalDeviceProperties2);
  KZIG_ENTRY(vkGetPhysicalDeviceQueueFamilyProperties);
  KZIG_ENTRY(vkGetQueryPoolResults);
  KZIG_ENTRY(vkMapMemory);
  KZIG_ENTRY(vkQueueSubmit);
  KZIG_ENTRY(vkQueueWaitIdle);
};

std::string causeOf(VkResult result);
/// Throws a `Failure` if `result` is a failure. `action` completes "cannot".
void check(VkResult result, std::string_view action);

/// A physical device. Its feature structs form a chain, which asks for all that kzig can use of it.
class Adapter {
 public:
  Adapter(const Api& api, VkPhysicalDevice device);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;

  DeviceFacts facts() const;
  Offers offers() const;
  Adaptation adaptation() const;
  /// Throws a `Failure` if the driver is known to run such a module wrongly.
  void checkDriver(const abi::ModuleInfo& module) const;

  struct QueueFamily {
    uint32_t index;
    uint32_t clockBits;
  };

  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties = {};
  VkPhysicalDeviceMemoryProperties memory = {};
  /// One that computes and has a clock.
  std::optional<QueueFamily> family;
  VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  /// Those that kzig can use, of the device's.
  std::vector<const char*> extensions;

 private:
  /// Of VK_KHR_shader_maximal_reconvergence, which is newer than the oldest headers that kzig builds with.
  struct MaximalReconvergenceFeatures {
    /// A `VkStructureType`.
    int32_t sType = 1000434000;
    void* pNext = nullptr;
    VkBool32 shaderMaximalReconvergence = VK_FALSE;
  };

  std::string_view lack() const;
  /// The widths of the floats whose subnormal numbers a module may ask the device to keep.
  std::vector<uint32_t> subnormalWidths() const;

  VkPhysicalDeviceVulkan11Properties properties11_ = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  VkPhysicalDeviceVulkan12Properties properties12_ = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan11Features features11_ = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features features12_ = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan13Features features13_ = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR reconvergence_ = {
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR};
  MaximalReconvergenceFeatures maximalReconvergence_;
};

/// Calls a function of Vulkan's that lists things, first for the count and then for the things.
template <typename Item, typename List>
std::vector<Item> listAll(const List& list) {
  uint32_t count = 0;
  list(&count, nullptr);
  std::vector<Item> items(count);
  list(&count, items.data());
  items.resize(count);
  return items;
}

}  // namespace kzig::runtime::drivers::vulkan
