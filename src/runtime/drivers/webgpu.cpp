// Runs WGSL through a library that has the standard C API of WebGPU.

#include <algorithm>
#include <map>

#include "abi/bindings.h"
#include "runtime/bound_launch.h"
#include "runtime/drivers/webgpu_context.h"
#include "runtime/reported_faults.h"

namespace kzig::runtime::drivers {
namespace webgpu {
namespace {

/// WebGPU copies only whole ones.
constexpr uint64_t kWordBytes = 4;

class WebGpuBuffer final : public Buffer {
 public:
  WebGpuBuffer(Context& context, uint64_t size)
      : Buffer(size),
        context_(context),
        own_(context.makeBuffer(paddedSize(size), kStorageUsage | kCopySource)) {
    // The library would otherwise clear it in the time of the first launch.
    context.submit("clear a buffer", [&](Handle encoder) {
      context.api.wgpuCommandEncoderClearBuffer(encoder, handle(), 0, paddedSize(size));
    });
  }

  uint64_t address() const override { return 0; }
  Handle handle() const { return own_.get(); }

 private:
  /// The words that hold these bytes.
  std::string wordsAround(uint64_t offset, uint64_t size) const {
    const uint64_t lead = offset % kWordBytes;
    return context_.read(handle(), offset - lead, roundUp(lead + size, kWordBytes));
  }

  void readAt(uint64_t offset, std::span<char> bytes) const override {
    wordsAround(offset, bytes.size()).copy(bytes.data(), bytes.size(), offset % kWordBytes);
  }

  void writeAt(uint64_t offset, std::span<const char> bytes) override {
    const uint64_t head = std::min(roundUp(offset, kWordBytes) - offset, bytes.size());
    const uint64_t body = (bytes.size() - head) / kWordBytes * kWordBytes;
    writeWithinWord(offset, bytes.first(head));
    if (body != 0) context_.write(handle(), offset + head, {bytes.data() + head, body});
    writeWithinWord(offset + head + body, bytes.subspan(head + body));
  }

  void writeWithinWord(uint64_t offset, std::span<const char> bytes) {
    if (bytes.empty()) return;
    std::string word = wordsAround(offset, bytes.size());
    std::ranges::copy(bytes, &word[offset % kWordBytes]);
    context_.write(handle(), offset - offset % kWordBytes, word);
  }

  Context& context_;
  Owned own_;
};

/// naga has subgroups, but refuses the line that enables them. Its line break stays, for the sake of
/// messages.
std::string_view forNaga(std::string_view code) {
  return code.starts_with("enable subgroups;") ? code.substr(std::min(code.find('\n'), code.size())) : code;
}

class WebGpuModule final : public DriverModule {
 public:
  WebGpuModule(DriverDevice& owner, Context& context, const abi::Image& image)
      : DriverModule(owner), api_(context.api), context_(context), info_(image.info), globals_(owner, info_) {
    context.adapter.checkModule(info_);
    const ShaderSourceWGSL source = {
        .code = viewOf(api_.wgpuDevicePoll != nullptr ? forNaga(image.code) : image.code)};
    shader_ = context.make(api_.wgpuDeviceCreateShaderModule, api_.wgpuShaderModuleRelease, "load the module",
                           {.nextInChain = &source});
  }

  bool readGlobal(std::string_view name, std::span<char> bytes) override {
    return globals_.read(name, bytes);
  }
  bool writeGlobal(std::string_view name, std::span<const char> bytes) override {
    return globals_.write(name, bytes);
  }
  std::unique_ptr<Buffer> allocateLog(uint64_t size) override { return globals_.extend(size); }

 private:
  struct Pipeline {
    Owned bindGroupLayout;
    Owned handle;
  };

  /// The module has fixed its shared memory, and `checkModule` has seen to its size.
  KernelNeeds needsOf(const abi::KernelInfo& /*kernel*/) override { return {}; }

  void start(const Launch& launch) override {
    const Limits& limits = context_.adapter.limits;
    const BoundLaunch bound = bindLaunch(info_, launch, globals_,
                                         {.device = device().name,
                                          .groups = limits.maxComputeWorkgroupsPerDimension,
                                          .alignment = limits.minStorageBufferOffsetAlignment,
                                          .bytes = limits.maxStorageBufferBindingSize});
    Pipeline& pipeline = pipelines_[launch.kernel];
    if (pipeline.handle == nullptr) pipeline = makePipeline(*launch.kernel);
    context_.dispatch(pipeline.handle.get(), makeBindGroup(pipeline, bound).get(), launch.grid.groups);
  }

  bool needsCompletion() const override { return mayReportFaults(globals_); }

  Outcome complete() override {
    Outcome outcome = settle();
    if (!outcome.fault) outcome.fault = takeReportedFault(globals_, device().name);
    return outcome;
  }

  /// The layout is explicit, since one that the library derives lacks the bindings that are not used.
  Pipeline makePipeline(const abi::KernelInfo& kernel) {
    std::vector<BindGroupLayoutEntry> entries;
    const auto add = [&](Enum type) {
      entries.push_back({.binding = static_cast<uint32_t>(entries.size()),
                         .visibility = kComputeStage,
                         .buffer = {.type = type}});
    };
    add(kUniformBinding);
    for (const abi::Binding& binding : abi::bindingsOf(info_, kernel))
      add(binding.isReadOnly ? kReadOnlyBinding : kStorageBinding);
    Owned group =
        context_.make(api_.wgpuDeviceCreateBindGroupLayout, api_.wgpuBindGroupLayoutRelease,
                      "lay out the bindings", {.entryCount = entries.size(), .entries = entries.data()});
    const Handle onlyGroup = group.get();
    const Owned layout =
        context_.make(api_.wgpuDeviceCreatePipelineLayout, api_.wgpuPipelineLayoutRelease,
                      "lay out the bindings", {.bindGroupLayoutCount = 1, .bindGroupLayouts = &onlyGroup});
    return {std::move(group),
            context_.make(api_.wgpuDeviceCreateComputePipeline, api_.wgpuComputePipelineRelease,
                          "compile the kernel",
                          {.layout = layout.get(),
                           .compute = {.module = shader_.get(), .entryPoint = viewOf(kernel.entryPoint)}})};
  }

  /// The group keeps the buffers that are made for it.
  Owned makeBindGroup(const Pipeline& pipeline, const BoundLaunch& bound) {
    std::vector<Owned> made;
    made.push_back(context_.makeBuffer(bound.uniforms.size(), kUniformUsage));
    context_.write(made.back().get(), 0, bound.uniforms);
    std::vector<BindGroupEntry> entries = {{.buffer = made.back().get(), .size = bound.uniforms.size()}};
    for (const BoundRange& range : bound.ranges) {
      BindGroupEntry entry = {.binding = static_cast<uint32_t>(entries.size())};
      if (range.buffer != nullptr) {
        entry.buffer = static_cast<WebGpuBuffer*>(range.buffer)->handle();
        entry.offset = range.offset;
        entry.size = range.size;
      } else {
        // WebGPU has no empty binding.
        entry.size = paddedSize(0);
        entry.buffer = made.emplace_back(context_.makeBuffer(entry.size, kStorageUsage)).get();
      }
      entries.push_back(entry);
    }
    return context_.make(
        api_.wgpuDeviceCreateBindGroup, api_.wgpuBindGroupRelease, "bind the arguments",
        {.layout = pipeline.bindGroupLayout.get(), .entryCount = entries.size(), .entries = entries.data()});
  }

  const Api& api_;
  Context& context_;
  const abi::ModuleInfo& info_;
  GlobalsBlock globals_;
  Owned shader_;
  std::map<const abi::KernelInfo*, Pipeline> pipelines_;
};

class WebGpuDevice final : public DriverDevice {
 public:
  WebGpuDevice(const Driver& driver, DeviceIdentity identity, const Api& api, const Adapter& adapter)
      : DriverDevice(driver, std::move(identity), adapter.facts()), context_(api, adapter) {}

  Outcome settle() override { return context_.settle(); }

  /// No memory that a kernel can write is mapped.
  std::unique_ptr<Buffer> allocateMapped(uint64_t size) override { return makeBuffer(size); }

 private:
  std::unique_ptr<Buffer> makeBuffer(uint64_t size) override {
    return std::make_unique<WebGpuBuffer>(context_, size);
  }

  std::unique_ptr<LoadedModule> makeModule(const abi::Image& image) override {
    return std::make_unique<WebGpuModule>(*this, context_, image);
  }

  Context context_;
};

class WebGpuDriver final : public Driver {
 public:
  std::vector<DeviceFacts> devices() const override { return {adapter_.facts()}; }

  std::unique_ptr<Device> open(DeviceIdentity identity) const override {
    return std::make_unique<WebGpuDevice>(*this, std::move(identity), api_, adapter_);
  }

 private:
  Api api_;
  Adapter adapter_{api_};
};

}  // namespace
}  // namespace webgpu

std::shared_ptr<Driver> openWebGpu() { return std::make_shared<webgpu::WebGpuDriver>(); }

}  // namespace kzig::runtime::drivers
