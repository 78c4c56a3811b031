// Preloaded, this gives the drivers the fault that the variable FAULT names:
//   lost  Vulkan and OpenCL report a lost device once a kernel has run.
//   gaps  Vulkan numbers lanes so that a group's waves are not packed.
//   old   Vulkan's driver is an early release.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static PFN_vkCmdDispatch realDispatch;
static PFN_vkQueueWaitIdle realWaitIdle;
static PFN_vkCreateShaderModule realCreateModule;
static PFN_vkGetPhysicalDeviceProperties realGetProperties;
static cl_int (*realWaitForEvents)(cl_uint, const cl_event*);
static bool hasDispatched;
static int kernelsRun;

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  hasDispatched = true;
  realDispatch(commands, x, y, z);
}

static VkResult waitIdle(VkQueue queue) {
  const VkResult result = realWaitIdle(queue);
  return hasDispatched ? VK_ERROR_DEVICE_LOST : result;
}

// The first kernel only writes the globals.
static cl_int waitForEvents(cl_uint count, const cl_event* events) {
  const cl_int status = realWaitForEvents(count, events);
  return ++kernelsRun > 1 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}

static VkResult createModule(VkDevice device, const VkShaderModuleCreateInfo* info,
                             const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  const size_t headerWords = 5;
  uint32_t* const end = (uint32_t*)info->pCode + info->codeSize / sizeof *end;
  for (uint32_t* at = (uint32_t*)info->pCode + headerWords; at < end; at += *at >> SpvWordCountShift) {
    const bool isBuiltIn = (*at & SpvOpCodeMask) == SpvOpDecorate && at[2] == SpvDecorationBuiltIn;
    if (isBuiltIn && at[3] == SpvBuiltInSubgroupLocalInvocationId) at[3] = SpvBuiltInLocalInvocationIndex;
  }
  return realCreateModule(device, info, allocator, module);
}

static void getProperties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  realGetProperties(device, properties);
  properties->driverVersion = 1;
}

static bool replaces(const char* name, const char* fault, const char* entry) {
  return strcmp(name, entry) == 0 && strcmp(getenv("FAULT"), fault) == 0;
}

void* dlsym(void* library, const char* name) {
  void* (*find)(void*, const char*) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
  void* found = find(library, name);
  if (replaces(name, "lost", "vkCmdDispatch")) return realDispatch = found, dispatch;
  if (replaces(name, "lost", "vkQueueWaitIdle")) return realWaitIdle = found, waitIdle;
  if (replaces(name, "lost", "clWaitForEvents")) return realWaitForEvents = found, waitForEvents;
  if (replaces(name, "gaps", "vkCreateShaderModule")) return realCreateModule = found, createModule;
  if (replaces(name, "old", "vkGetPhysicalDeviceProperties")) return realGetProperties = found, getProperties;
  return found;
}
