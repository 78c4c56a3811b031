// The Vulkan that any compute program needs, cut down to the least. Nothing here is particular to kzig.
// Each failure ends the program, which also frees everything.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define CHECK(call)                                               \
  do {                                                            \
    const VkResult result = (call);                               \
    if (result != VK_SUCCESS) {                                   \
      fprintf(stderr, "%s failed with %d\n", #call, (int)result); \
      exit(1);                                                    \
    }                                                             \
  } while (0)

typedef struct {
  VkPhysicalDevice physical;
  VkDevice device;
  uint32_t family;
} Gpu;

typedef struct {
  VkBuffer handle;
  VkDeviceAddress address;
  void* bytes;
} Buffer;

// The first device, with the two features that pointers need.
static Gpu openGpu(void) {
  Gpu gpu = {0};
  const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instanceInfo = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                             .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&instanceInfo, NULL, &instance));
  uint32_t count = 1;
  vkEnumeratePhysicalDevices(instance, &count, &gpu.physical);
  CHECK(gpu.physical != NULL ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER);

  VkQueueFamilyProperties families[16];
  count = 16;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &count, families);
  while (gpu.family + 1 < count && !(families[gpu.family].queueFlags & VK_QUEUE_COMPUTE_BIT)) ++gpu.family;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = gpu.family, .queueCount = 1,
                                         .pQueuePriorities = &priority};
  VkPhysicalDeviceVulkan13Features features13 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                 .maintenance4 = VK_TRUE};
  const VkPhysicalDeviceVulkan12Features features12 = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                       &features13, .bufferDeviceAddress = VK_TRUE};
  const VkPhysicalDeviceFeatures features = {.shaderInt64 = VK_TRUE};
  const VkDeviceCreateInfo deviceInfo = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features12,
                                         .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue,
                                         .pEnabledFeatures = &features};
  CHECK(vkCreateDevice(gpu.physical, &deviceInfo, NULL, &gpu.device));
  return gpu;
}

// Memory that both the host and the kernel can reach.
static Buffer makeBuffer(const Gpu* gpu, VkDeviceSize size) {
  Buffer buffer;
  const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                            VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
  VkPhysicalDeviceMemoryProperties offers;
  vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offers);
  // Vulkan promises that such a type exists.
  const VkMemoryPropertyFlags wanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) || (offers.memoryTypes[type].propertyFlags & wanted) != wanted)
    ++type;

  const VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(gpu->device, &allocation, NULL, &memory));
  CHECK(vkBindBufferMemory(gpu->device, buffer.handle, memory, 0));
  CHECK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &buffer.bytes));
  const VkBufferDeviceAddressInfo where = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                           .buffer = buffer.handle};
  buffer.address = vkGetBufferDeviceAddress(gpu->device, &where);
  return buffer;
}

// The kernel `name` of the module in the file `path`.
static VkPipeline makePipeline(const Gpu* gpu, const char* path, const char* name, VkPipelineLayout layout,
                               const VkSpecializationInfo* constants) {
  static uint32_t words[1 << 20];
  FILE* file = fopen(path, "rb");
  if (file == NULL) perror(path), exit(1);
  const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = fread(words, 1, sizeof words, file), .pCode = words};
  fclose(file);
  VkShaderModule module;
  CHECK(vkCreateShaderModule(gpu->device, &code, NULL, &module));
  const VkComputePipelineCreateInfo info = {
      VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module, .pName = name, .pSpecializationInfo = constants},
      .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static VkCommandBuffer beginCommands(const Gpu* gpu) {
  const VkCommandPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                            .queueFamilyIndex = gpu->family};
  VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(gpu->device, &poolInfo, NULL, &info.commandPool));
  VkCommandBuffer commands;
  CHECK(vkAllocateCommandBuffers(gpu->device, &info, &commands));
  const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  CHECK(vkBeginCommandBuffer(commands, &begin));
  return commands;
}

// Returns when the host can read what the commands wrote.
static void runCommands(const Gpu* gpu, VkCommandBuffer commands) {
  const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                                   VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &barrier, 0, NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(gpu->device, gpu->family, 0, &queue);
  const VkSubmitInfo submission = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                   .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
}
