#include "runtime/drivers/webgpu_context.h"

#include <chrono>
#include <cstdio>
#include <map>
#include <thread>
#include <utility>

#include "runtime/failures.h"
#include "support/format.h"
#include "support/process.h"

namespace kzig::runtime::drivers::webgpu {
namespace {

constexpr const char* kLibraryVariable = "KZIG_WEBGPU_LIBRARY";
/// Between two looks at a library that has no call to wait in.
constexpr std::chrono::microseconds kPause(50);
/// The oldest release of Mesa whose lavapipe is known to run long loops to their end.
constexpr std::pair kLongLoopsRelease = {26, 1};

/// Without the line breaks at its end.
std::string textOf(StringView view) {
  if (view.data == nullptr) return {};
  const std::string text =
      view.length == SIZE_MAX ? std::string(view.data) : std::string(view.data, view.length);
  return text.substr(0, text.find_last_not_of(" \n") + 1);
}

/// What a callback was given.
struct Answer {
  StatusCallbackInfo toStatus() {
    return {.callback = [](Enum status, StringView message, void* answer,
                           void* /*unused*/) { receive(status, nullptr, message, answer, nullptr); },
            .userdata1 = this};
  }
  RequestCallbackInfo toRequest() { return {.callback = receive, .userdata1 = this}; }

  static void receive(Enum status, Handle handle, StringView message, void* answer, void* /*unused*/) {
    *static_cast<Answer*>(answer) = {true, status, handle, textOf(message)};
  }

  /// `device` is null if none is open yet.
  void await(const Api& api, Handle instance, Handle device) const {
    while (!hasCome) {
      if (api.wgpuDevicePoll != nullptr && device != nullptr) {
        api.wgpuDevicePoll(device, 1, nullptr);
        continue;
      }
      api.wgpuInstanceProcessEvents(instance);
      if (!hasCome) std::this_thread::sleep_for(kPause);
    }
  }

  bool hasCome = false;
  Enum status = 0;
  Handle handle = nullptr;
  std::string message = {};
};

/// Those that a module's kernel info may name.
std::map<std::string_view, uint64_t> byName(const Limits& limits) {
  return {{"maxStorageBuffersPerShaderStage", limits.maxStorageBuffersPerShaderStage},
          {"maxUniformBufferBindingSize", limits.maxUniformBufferBindingSize},
          {"maxComputeWorkgroupStorageSize", limits.maxComputeWorkgroupStorageSize},
          {"maxComputeInvocationsPerWorkgroup", limits.maxComputeInvocationsPerWorkgroup},
          {"maxComputeWorkgroupSizeX", limits.maxComputeWorkgroupSizeX},
          {"maxComputeWorkgroupSizeY", limits.maxComputeWorkgroupSizeY},
          {"maxComputeWorkgroupSizeZ", limits.maxComputeWorkgroupSizeZ}};
}

bool cutsLoops(const Adapter& adapter) {
  std::pair<int, int> release;
  return adapter.name.starts_with("llvmpipe") &&
         std::sscanf(adapter.driver.c_str(), "Mesa %d.%d", &release.first, &release.second) == 2 &&
         release < kLongLoopsRelease;
}

}  // namespace

Library openLibrary() {
  if (const std::optional<std::string> path = environmentVariable(kLibraryVariable))
    return Library("WebGPU", {path->c_str()});
  try {
    return Library("WebGPU", {"libwgpu_native.so"});
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{}; {} gives its path", failure.what(), kLibraryVariable));
  }
}

// ---- The adapter

Adapter::Adapter(const Api& api) : instance(api.wgpuCreateInstance(nullptr), {api.wgpuInstanceRelease}) {
  if (instance == nullptr) throw systemFailure("WebGPU cannot start");
  // The other back end on Linux is OpenGL, which lacks much of WGSL.
  const RequestAdapterOptions options = {.powerPreference = kHighPerformance, .backendType = kVulkanBackend};
  Answer answer;
  api.wgpuInstanceRequestAdapter(instance.get(), &options, answer.toRequest());
  answer.await(api, instance.get(), nullptr);
  if (answer.status != kAdapterFound)
    throw Failure("WebGPU has no adapter: no driver is installed for Vulkan");
  handle = {answer.handle, {api.wgpuAdapterRelease}};

  AdapterInfo info;
  api.wgpuAdapterGetInfo(handle.get(), &info);
  name = textOf(info.device);
  driver = textOf(info.description);
  api.wgpuAdapterInfoFreeMembers(info);
  api.wgpuAdapterGetLimits(handle.get(), &limits);
  const Enum feature = api.wgpuDevicePoll != nullptr ? kWgpuSubgroups : kSubgroups;
  if (api.wgpuAdapterHasFeature(handle.get(), feature) != 0) subgroups = feature;
}

DeviceFacts Adapter::facts() const {
  const uint32_t groups = limits.maxComputeWorkgroupsPerDimension;
  return {.name = name,
          .triple = "wgsl-webgpu",
          .limits = {.groupItems = limits.maxComputeInvocationsPerWorkgroup,
                     .groupSize = {limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY,
                                   limits.maxComputeWorkgroupSizeZ},
                     .groups = {groups, groups, groups},
                     .sharedBytes = limits.maxComputeWorkgroupStorageSize,
                     .parameterBytes = limits.maxUniformBufferBindingSize,
                     .bufferBytes = limits.maxBufferSize}};
}

void Adapter::checkModule(const abi::ModuleInfo& module) const {
  for (const auto& [feature, purpose] : module.requirements) {
    if (feature == "subgroups" && subgroups) continue;
    throw Failure(fmt::format("the module needs {}, but {} lacks {}", purpose, name, feature));
  }
  const std::map<std::string_view, uint64_t> offered = byName(limits);
  for (const auto& [limit, needed] : module.limits) {
    const auto found = offered.find(limit);
    if (found == offered.end() || needed <= found->second) continue;
    throw Failure(
        fmt::format("the module needs a {} of {}, but {} allows {}", limit, needed, name, found->second));
  }
  if (module.hasLoops && cutsLoops(*this)) {
    throw systemFailure(fmt::format(
        "the lavapipe of {} may end the module's loops early; use that of Mesa 26.2 or later", driver));
  }
}

// ---- The device

Context::Context(const Api& entries, const Adapter& physical) : api(entries), adapter(physical) {
  const auto onLoss = [](const Handle* /*device*/, Enum /*reason*/, StringView message, void* context,
                         void* /*unused*/) { static_cast<Context*>(context)->loss_ = textOf(message); };
  const auto onError = [](const Handle* /*device*/, Enum type, StringView message, void* context,
                          void* /*unused*/) {
    std::optional<Error>& first = static_cast<Context*>(context)->error_;
    if (!first) first = Error{type, textOf(message)};
  };
  const DeviceDescriptor descriptor = {
      .requiredFeatureCount = adapter.subgroups ? 1U : 0U,
      .requiredFeatures = adapter.subgroups ? &*adapter.subgroups : nullptr,
      .requiredLimits = &adapter.limits,
      .deviceLostCallbackInfo = {.callback = onLoss, .userdata1 = this},
      .uncapturedErrorCallbackInfo = {.callback = onError, .userdata1 = this}};
  Answer answer;
  api.wgpuAdapterRequestDevice(adapter.handle.get(), &descriptor, answer.toRequest());
  answer.await(api, adapter.instance.get(), nullptr);
  if (answer.status != kDeviceOpened)
    throw systemFailure(fmt::format("WebGPU cannot open {}: {}", adapter.name, answer.message));
  device_ = {answer.handle, {api.wgpuDeviceRelease}};
  queue_ = {api.wgpuDeviceGetQueue(device_.get()), {api.wgpuQueueRelease}};
}

void Context::check(std::string_view action) {
  if (loss_) throw systemFailure(fmt::format("WebGPU has lost {}: {}", adapter.name, *loss_));
  const std::optional<Error> error = std::exchange(error_, std::nullopt);
  if (!error) return;
  const std::string message = fmt::format("WebGPU cannot {}: {}", action, error->message);
  if (error->type == kOutOfMemory) throw OutOfDeviceMemory(message);
  throw Failure(message);
}

Owned Context::makeBuffer(uint64_t size, Flags usage) {
  return make(api.wgpuDeviceCreateBuffer, api.wgpuBufferRelease, "allocate a buffer",
              {.usage = usage | kCopyDestination, .size = size});
}

void Context::write(Handle buffer, uint64_t offset, std::string_view bytes) {
  api.wgpuQueueWriteBuffer(queue_.get(), buffer, offset, bytes.data(), bytes.size());
  check("write a buffer");
}

std::string Context::read(Handle buffer, uint64_t offset, uint64_t size) {
  const Owned staging = makeBuffer(size, kMappable);
  submit("read a buffer", [&](Handle encoder) {
    api.wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, offset, staging.get(), 0, size);
  });
  Answer answer;
  api.wgpuBufferMapAsync(staging.get(), kMapForReading, 0, size, answer.toStatus());
  answer.await(api, adapter.instance.get(), device_.get());
  check("read a buffer");
  if (answer.status != kMapped)
    throw systemFailure(fmt::format("WebGPU cannot map a buffer: {}", answer.message));
  return {static_cast<const char*>(api.wgpuBufferGetConstMappedRange(staging.get(), 0, size)), size};
}

Owned Context::makeEncoder(std::string_view action) {
  Owned encoder(api.wgpuDeviceCreateCommandEncoder(device_.get(), nullptr), {api.wgpuCommandEncoderRelease});
  check(action);
  return encoder;
}

Owned Context::finish(const Owned& encoder, std::string_view action) {
  Owned commands(api.wgpuCommandEncoderFinish(encoder.get(), nullptr), {api.wgpuCommandBufferRelease});
  // wgpu ends the process if it is given commands that it has found invalid.
  check(action);
  return commands;
}

void Context::run(Handle commands) {
  api.wgpuQueueSubmit(queue_.get(), commands != nullptr ? 1 : 0, &commands);
  Answer answer;
  api.wgpuQueueOnSubmittedWorkDone(queue_.get(), answer.toStatus());
  answer.await(api, adapter.instance.get(), device_.get());
}

void Context::submit(std::string_view action, const std::function<void(Handle)>& record) {
  const Owned encoder = makeEncoder(action);
  record(encoder.get());
  run(finish(encoder, action).get());
  check(action);
}

void Context::dispatch(Handle pipeline, Handle bindGroup, const Triple& groups) {
  if (batch_ == nullptr) batch_ = makeEncoder("start the kernel");
  const Owned pass(api.wgpuCommandEncoderBeginComputePass(batch_.get(), nullptr),
                   {api.wgpuComputePassEncoderRelease});
  api.wgpuComputePassEncoderSetPipeline(pass.get(), pipeline);
  api.wgpuComputePassEncoderSetBindGroup(pass.get(), 0, bindGroup, 0, nullptr);
  api.wgpuComputePassEncoderDispatchWorkgroups(pass.get(), groups[0], groups[1], groups[2]);
  api.wgpuComputePassEncoderEnd(pass.get());
}

Outcome Context::settle() {
  if (batch_ == nullptr) return {};
  const Owned commands = finish(std::exchange(batch_, nullptr), "start the kernel");
  // The writes go first, so that they are not timed.
  run(nullptr);
  const auto start = std::chrono::steady_clock::now();
  run(commands.get());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (loss_)
    return {.fault = Fault{fmt::format("the kernel failed on {}: {}", adapter.name, *loss_)},
            .isDeviceLost = true};
  check("run the kernel");
  return {.seconds = elapsed.count()};
}

}  // namespace kzig::runtime::drivers::webgpu
