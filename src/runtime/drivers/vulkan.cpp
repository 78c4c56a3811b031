// Runs kernels through Vulkan 1.3: arguments are push constants, and buffers go by their device addresses.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <map>
#include <tuple>

#include "runtime/drivers/vulkan_api.h"
#include "support/failure.h"

namespace kzig::runtime::drivers {
namespace vulkan {
namespace {

/// Destroys something that a device has made.
template <typename Handle>
struct Destroyer {
  VkDevice device = nullptr;
  void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*) = nullptr;

  void operator()(Handle handle) const { destroy(device, handle, nullptr); }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle>>;

/// Destroys a device or an instance.
template <typename Handle>
struct RootDestroyer {
  void (*destroy)(Handle, const VkAllocationCallbacks*) = nullptr;

  void operator()(Handle handle) const { destroy(handle, nullptr); }
};

template <typename Handle>
using Root = std::unique_ptr<std::remove_pointer_t<Handle>, RootDestroyer<Handle>>;

/// A logical device with one queue, which runs one batch of commands at a time.
class Context {
 public:
  Context(const Api& entries, const Adapter& physical) : api(entries), adapter(physical) {
    const uint32_t family = adapter.family->index;
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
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
  }

  VkDevice device() const { return device_.get(); }

  template <typename Handle, typename Info>
  Owned<Handle> make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                     decltype(Destroyer<Handle>::destroy) destroy, std::string_view action,
                     const std::type_identity_t<Info>& info) const {
    Handle made = nullptr;
    check(create(device(), &info, nullptr, &made), action);
    return {made, {device(), destroy}};
  }

  /// Runs the commands that `record` adds, and waits until the host and later commands see their writes.
  template <typename Record>
  void submit(std::string_view action, const Record& record) const {
    check(trySubmit(action, record), action);
  }

  /// The same, but gives the result of running them.
  template <typename Record>
  VkResult trySubmit(std::string_view action, const Record& record) const {
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(api.vkBeginCommandBuffer(commands_, &begin), action);
    record(commands_);
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    api.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier,
                             0, nullptr, 0, nullptr);
    check(api.vkEndCommandBuffer(commands_), action);
    const VkSubmitInfo batch = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    const VkResult submitted = api.vkQueueSubmit(queue_, 1, &batch, nullptr);
    return submitted == VK_SUCCESS ? api.vkQueueWaitIdle(queue_) : submitted;
  }

  const Api& api;
  const Adapter& adapter;

 private:
  Root<VkDevice> device_;
  Owned<VkCommandPool> pool_;
  VkQueue queue_ = nullptr;
  VkCommandBuffer commands_ = nullptr;
};

/// Every device has memory of both kinds for a buffer.
enum class Home : VkMemoryPropertyFlags {
  device = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
  host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
};

uint32_t memoryTypeFor(const VkPhysicalDeviceMemoryProperties& memory, uint32_t allowed, Home home) {
  const auto wanted = static_cast<VkMemoryPropertyFlags>(home);
  for (uint32_t index = 0; index < memory.memoryTypeCount; ++index) {
    if ((allowed >> index & 1) != 0 && (memory.memoryTypes[index].propertyFlags & wanted) == wanted)
      return index;
  }
  throw systemFailure("the Vulkan device has no memory that suits a buffer");
}

/// A buffer and its memory.
struct Allocation {
  Allocation(const Context& context, uint64_t size, Home home) {
    const Api& api = context.api;
    buffer =
        context.make(api.vkCreateBuffer, api.vkDestroyBuffer, "make a buffer",
                     {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                      .size = size,
                      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                               VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT});
    VkMemoryRequirements needs = {};
    api.vkGetBufferMemoryRequirements(context.device(), buffer.get(), &needs);
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    memory =
        context.make(api.vkAllocateMemory, api.vkFreeMemory, "allocate a buffer",
                     {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                      .pNext = &flags,
                      .allocationSize = needs.size,
                      .memoryTypeIndex = memoryTypeFor(context.adapter.memory, needs.memoryTypeBits, home)});
    check(api.vkBindBufferMemory(context.device(), buffer.get(), memory.get(), 0), "allocate a buffer");
    if (home == Home::host) {
      check(api.vkMapMemory(context.device(), memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped), "map a buffer");
    }
  }

  uint64_t address(const Context& context) const {
    const VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                            .buffer = buffer.get()};
    return context.api.vkGetBufferDeviceAddress(context.device(), &info);
  }

  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
  /// Null unless its home is the host.
  void* mapped = nullptr;
};

class VulkanBuffer final : public Buffer {
 public:
  VulkanBuffer(const Context& context, uint64_t size)
      : Buffer(size),
        context_(context),
        own_(context, paddedSize(size), Home::device),
        address_(own_.address(context)) {
    context_.submit("clear a buffer", [&](VkCommandBuffer commands) {
      context_.api.vkCmdFillBuffer(commands, own_.buffer.get(), 0, VK_WHOLE_SIZE, 0);
    });
  }

  uint64_t address() const override { return address_; }

 private:
  void readAt(uint64_t offset, std::span<char> bytes) const override {
    const Allocation staging(context_, bytes.size(), Home::host);
    copy(own_, staging, {.srcOffset = offset, .size = bytes.size()});
    std::memcpy(bytes.data(), staging.mapped, bytes.size());
  }

  void writeAt(uint64_t offset, std::span<const char> bytes) override {
    const Allocation staging(context_, bytes.size(), Home::host);
    std::memcpy(staging.mapped, bytes.data(), bytes.size());
    copy(staging, own_, {.dstOffset = offset, .size = bytes.size()});
  }

  void copy(const Allocation& from, const Allocation& to, const VkBufferCopy& region) const {
    context_.submit("copy a buffer", [&](VkCommandBuffer commands) {
      context_.api.vkCmdCopyBuffer(commands, from.buffer.get(), to.buffer.get(), 1, &region);
    });
  }

  const Context& context_;
  Allocation own_;
  uint64_t address_;
};

class HostBuffer final : public MappedBuffer {
 public:
  HostBuffer(const Context& context, uint64_t size)
      : MappedBuffer(size), own_(context, paddedSize(size), Home::host), address_(own_.address(context)) {
    std::memset(own_.mapped, 0, size);
  }

  uint64_t address() const override { return address_; }

 private:
  char* start() const override { return static_cast<char*>(own_.mapped); }

  Allocation own_;
  uint64_t address_;
};

struct Specialization {
  uint64_t globalsAddress;
  Triple groupSize;
  uint32_t dynamicSharedBytes;
  uint32_t stackBytes;
};

/// Vulkan ignores those that a module lacks.
constexpr auto kSpecializationMap = std::to_array<VkSpecializationMapEntry>({
    {abi::kGlobalsAddressId, offsetof(Specialization, globalsAddress), 8},
    {abi::kGroupSizeId, offsetof(Specialization, groupSize), 4},
    {abi::kGroupSizeId + 1, offsetof(Specialization, groupSize) + 4, 4},
    {abi::kGroupSizeId + 2, offsetof(Specialization, groupSize) + 8, 4},
    {abi::kDynamicSharedBytesId, offsetof(Specialization, dynamicSharedBytes), 4},
    {abi::kStackBytesId, offsetof(Specialization, stackBytes), 4},
});

class VulkanModule final : public SpirvModule {
 public:
  VulkanModule(DriverDevice& owner, const Context& context, const abi::Image& image)
      : SpirvModule(owner, image, context.adapter.offers()), api_(context.api), context_(context) {
    const Api& api = context.api;
    const Adapter& adapter = context.adapter;
    adapter.checkDriver(info());
    const std::vector<uint32_t> code = adaptToDevice(words(), info().copiedTables, adapter.adaptation());
    shader_ = context_.make(api.vkCreateShaderModule, api.vkDestroyShaderModule, "load the module",
                            {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                             .codeSize = std::span(code).size_bytes(),
                             .pCode = code.data()});
    const VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                       adapter.properties.limits.maxPushConstantsSize};
    layout_ = context_.make(api.vkCreatePipelineLayout, api.vkDestroyPipelineLayout, "lay out the parameters",
                            {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                             .pushConstantRangeCount = 1,
                             .pPushConstantRanges = &range});
    timestamps_ = context_.make(api.vkCreateQueryPool, api.vkDestroyQueryPool, "make a timer",
                                {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                 .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                 .queryCount = 2});
  }

 private:
  KernelNeeds needsOf(const abi::KernelInfo& kernel) override {
    KernelNeeds needs = {.sharedBytes = kernel.declaredSharedBytes};
    if (kernel.hasFlatGroups) needs.mostGroupItems = device().limits.groupSize[0];
    return needs;
  }

  Outcome execute(const Launch& launch) override {
    Owned<VkPipeline>& pipeline =
        pipelines_[{launch.kernel, launch.grid.groupSize, launch.dynamicShared, launch.stackOrDefault()}];
    if (pipeline == nullptr) pipeline = makePipeline(launch);
    std::string constants = launch.parameters;
    constants.resize(device().limits.parameterBytes);
    const VkResult result = context_.trySubmit("run the kernel", [&](VkCommandBuffer commands) {
      const auto [x, y, z] = launch.grid.groups;
      api_.vkCmdResetQueryPool(commands, timestamps_.get(), 0, 2);
      api_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.get());
      api_.vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, constants.size(),
                              constants.data());
      api_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, timestamps_.get(), 0);
      api_.vkCmdDispatch(commands, x, y, z);
      api_.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), 1);
    });
    if (result == VK_ERROR_DEVICE_LOST) return {.fault = Fault{causeOf(result)}, .isDeviceLost = true};
    check(result, "run the kernel");
    return {elapsedSeconds()};
  }

  Owned<VkPipeline> makePipeline(const Launch& launch) {
    const Specialization values = {globals() != nullptr ? globals()->address() : 0, launch.grid.groupSize,
                                   launch.dynamicShared, launch.stackOrDefault()};
    const VkSpecializationInfo specialization = {kSpecializationMap.size(), kSpecializationMap.data(),
                                                 sizeof values, &values};
    const VkComputePipelineCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader_.get(),
                  .pName = launch.kernel->name.c_str(),
                  .pSpecializationInfo = &specialization},
        .layout = layout_.get()};
    VkPipeline made = nullptr;
    check(api_.vkCreateComputePipelines(context_.device(), nullptr, 1, &pipeline, nullptr, &made),
          "compile the kernel");
    return {made, {context_.device(), api_.vkDestroyPipeline}};
  }

  double elapsedSeconds() const {
    std::array<uint64_t, 2> ticks = {};
    check(api_.vkGetQueryPoolResults(context_.device(), timestamps_.get(), 0, ticks.size(), sizeof ticks,
                                     ticks.data(), sizeof ticks[0],
                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "read the timer");
    const Adapter& adapter = context_.adapter;
    const uint64_t elapsed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - adapter.family->clockBits));
    return static_cast<double>(elapsed) * adapter.properties.limits.timestampPeriod * 1e-9;
  }

  const Api& api_;
  const Context& context_;
  Owned<VkShaderModule> shader_;
  Owned<VkPipelineLayout> layout_;
  Owned<VkQueryPool> timestamps_;
  /// By kernel, group size, and bytes of dynamic shared memory and of stack.
  std::map<std::tuple<const abi::KernelInfo*, Triple, uint32_t, uint32_t>, Owned<VkPipeline>> pipelines_;
};

class VulkanDevice final : public DriverDevice {
 public:
  VulkanDevice(const Driver& driver, const Api& api, const Adapter& adapter)
      : DriverDevice(driver, adapter.facts()), context_(api, adapter) {}

  std::unique_ptr<Buffer> allocateMapped(uint64_t size) override {
    return std::make_unique<HostBuffer>(context_, size);
  }

 private:
  std::unique_ptr<Buffer> makeBuffer(uint64_t size) override {
    return std::make_unique<VulkanBuffer>(context_, size);
  }

  std::unique_ptr<LoadedModule> makeModule(const abi::Image& image) override {
    return std::make_unique<VulkanModule>(*this, context_, image);
  }

  Context context_;
};

class VulkanDriver final : public Driver {
 public:
  VulkanDriver() {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "kzig",
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    VkInstance made = nullptr;
    check(api_.vkCreateInstance(&info, nullptr, &made), "start");
    instance_ = {made, {api_.vkDestroyInstance}};
    const auto handles = listAll<VkPhysicalDevice>([&](uint32_t* count, VkPhysicalDevice* items) {
      check(api_.vkEnumeratePhysicalDevices(made, count, items), "list its devices");
    });
    for (VkPhysicalDevice handle : handles) adapters_.push_back(std::make_unique<Adapter>(api_, handle));
  }

  std::vector<DeviceFacts> devices() const override {
    std::vector<DeviceFacts> all;
    for (const std::unique_ptr<Adapter>& adapter : adapters_) all.push_back(adapter->facts());
    return all;
  }

  std::unique_ptr<Device> open(size_t index) const override {
    return std::make_unique<VulkanDevice>(*this, api_, *adapters_[index]);
  }

 private:
  Api api_;
  Root<VkInstance> instance_;
  std::vector<std::unique_ptr<Adapter>> adapters_;
};

}  // namespace
}  // namespace vulkan

std::shared_ptr<Driver> openVulkan() { return std::make_shared<vulkan::VulkanDriver>(); }

}  // namespace kzig::runtime::drivers
