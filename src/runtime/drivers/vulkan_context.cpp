#include "runtime/drivers/vulkan_context.h"

#include <utility>
#include <vector>

namespace kzig::runtime::drivers::vulkan {
namespace {

constexpr std::string_view kRunning = "run the kernel";

}  // namespace

Context::Context(const Api& entries, const Adapter& physical) : api(entries), adapter(physical) {
  const uint32_t family = adapter.family->index;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = family,
                                         .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                   .pNext = &adapter.features,
                                   .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue,
                                   .enabledExtensionCount = static_cast<uint32_t>(adapter.extensions.size()),
                                   .ppEnabledExtensionNames = adapter.extensions.data()};
  VkDevice made = nullptr;
  check(api.vkCreateDevice(adapter.handle, &info, nullptr, &made), "open the device");
  device_ = {made, {api.vkDestroyDevice}};
  api.vkGetDeviceQueue(made, family, 0, &queue_);

  pool_ = make(api.vkCreateCommandPool, api.vkDestroyCommandPool, "make a command pool",
               {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                .queueFamilyIndex = family});
  const VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                .commandPool = pool_.get(),
                                                .commandBufferCount = 1};
  check(api.vkAllocateCommandBuffers(made, &commands, &commands_), "make a command buffer");
  timestamps_ = make(api.vkCreateQueryPool, api.vkDestroyQueryPool, "make a timer",
                     {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                      .queryCount = 2 * kMostEnqueued});
}

void Context::submit(std::string_view action, const std::function<void(VkCommandBuffer)>& record) const {
  begin(action);
  record(commands_);
  addBarrier();
  check(endAndRun(action), action);
}

void Context::dispatch(VkPipeline pipeline, VkPipelineLayout layout, std::string_view constants,
                       const Triple& groups) {
  if (dispatches_ == 0) begin(kRunning);
  const uint32_t query = 2 * dispatches_++;
  api.vkCmdResetQueryPool(commands_, timestamps_.get(), query, 2);
  api.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  api.vkCmdPushConstants(commands_, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, constants.size(),
                         constants.data());
  // Each stamp waits for the commands before it, so the first does not count the previous dispatch.
  api.vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), query);
  api.vkCmdDispatch(commands_, groups[0], groups[1], groups[2]);
  api.vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), query + 1);
  addBarrier();
}

Outcome Context::settle() {
  const uint32_t count = std::exchange(dispatches_, 0);
  if (count == 0) return {};
  const VkResult result = endAndRun(kRunning);
  if (result == VK_ERROR_DEVICE_LOST) return {.fault = Fault{causeOf(result)}, .isDeviceLost = true};
  check(result, kRunning);
  return {secondsOf(count)};
}

void Context::begin(std::string_view action) const {
  const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(api.vkBeginCommandBuffer(commands_, &info), action);
}

void Context::addBarrier() const {
  const VkMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  api.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                           VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                           nullptr, 0, nullptr);
}

VkResult Context::endAndRun(std::string_view action) const {
  check(api.vkEndCommandBuffer(commands_), action);
  const VkSubmitInfo batch = {
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
  const VkResult submitted = api.vkQueueSubmit(queue_, 1, &batch, nullptr);
  return submitted == VK_SUCCESS ? api.vkQueueWaitIdle(queue_) : submitted;
}

double Context::secondsOf(uint32_t dispatches) const {
  std::vector<uint64_t> stamps(size_t{2} * dispatches);
  check(api.vkGetQueryPoolResults(device(), timestamps_.get(), 0, stamps.size(),
                                  std::span(stamps).size_bytes(), stamps.data(), sizeof stamps[0],
                                  VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read the timer");
  uint64_t ticks = 0;
  for (size_t index = 0; index < stamps.size(); index += 2)
    ticks += (stamps[index + 1] - stamps[index]) & (UINT64_MAX >> (64 - adapter.family->clockBits));
  return static_cast<double>(ticks) * adapter.properties.limits.timestampPeriod * 1e-9;
}

}  // namespace kzig::runtime::drivers::vulkan
