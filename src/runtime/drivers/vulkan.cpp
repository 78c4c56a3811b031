// Runs kernels through Vulkan 1.3: arguments are push constants, and buffers go by their device addresses.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <map>
#include <tuple>

#include "runtime/drivers/vulkan_context.h"
#include "support/failure.h"

namespace kzig::runtime::drivers {
namespace vulkan {
namespace {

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
  VulkanModule(DriverDevice& owner, Context& context, const abi::Image& image)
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
  }

 private:
  KernelNeeds needsOf(const abi::KernelInfo& kernel) override {
    KernelNeeds needs = {.sharedBytes = kernel.declaredSharedBytes};
    if (kernel.hasFlatGroups) needs.mostGroupItems = device().limits.groupSize[0];
    return needs;
  }

  void dispatch(const Launch& launch) override {
    Owned<VkPipeline>& pipeline =
        pipelines_[{launch.kernel, launch.grid.groupSize, launch.dynamicShared, launch.stackOrDefault()}];
    if (pipeline == nullptr) pipeline = makePipeline(launch);
    std::string constants = launch.parameters;
    constants.resize(device().limits.parameterBytes);
    context_.dispatch(pipeline.get(), layout_.get(), constants, launch.grid.groups);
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

  const Api& api_;
  Context& context_;
  Owned<VkShaderModule> shader_;
  Owned<VkPipelineLayout> layout_;
  /// By kernel, group size, and bytes of dynamic shared memory and of stack.
  std::map<std::tuple<const abi::KernelInfo*, Triple, uint32_t, uint32_t>, Owned<VkPipeline>> pipelines_;
};

class VulkanDevice final : public DriverDevice {
 public:
  VulkanDevice(const Driver& driver, DeviceIdentity identity, const Api& api, const Adapter& adapter)
      : DriverDevice(driver, std::move(identity), adapter.facts()), context_(api, adapter) {}

  Outcome settle() override { return context_.settle(); }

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

  std::unique_ptr<Device> open(DeviceIdentity identity) const override {
    const Adapter& adapter = *adapters_[identity.index];
    return std::make_unique<VulkanDevice>(*this, std::move(identity), api_, adapter);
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
