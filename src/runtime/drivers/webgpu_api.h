#pragma once

/// The parts of the standard `webgpu.h` that kzig uses, declared here so that the build needs no WebGPU. Each
/// name is the header's, without its prefix. test/drivers checks each declaration against that header.

#include <array>
#include <cstddef>
#include <cstdint>

namespace kzig::runtime::drivers::webgpu {

using Handle = void*;
using Enum = uint32_t;
using Bool = uint32_t;
using Flags = uint64_t;
using Future = uint64_t;

/// Each row has kzig's name, the header's, and the value.
#define KZIG_WEBGPU_CONSTANTS(X)                                \
  X(kAdapterFound, RequestAdapterStatus_Success, 1)             \
  X(kDeviceOpened, RequestDeviceStatus_Success, 1)              \
  X(kMapped, MapAsyncStatus_Success, 1)                         \
  X(kOutOfMemory, ErrorType_OutOfMemory, 3)                     \
  X(kWhileProcessingEvents, CallbackMode_AllowProcessEvents, 2) \
  X(kHighPerformance, PowerPreference_HighPerformance, 2)       \
  X(kVulkanBackend, BackendType_Vulkan, 6)                      \
  X(kSubgroups, FeatureName_Subgroups, 0x12)                    \
  X(kWgpuSubgroups, NativeFeature_Subgroup, 0x30021)            \
  X(kWgslSource, SType_ShaderSourceWGSL, 2)                     \
  X(kUniformBinding, BufferBindingType_Uniform, 2)              \
  X(kStorageBinding, BufferBindingType_Storage, 3)              \
  X(kReadOnlyBinding, BufferBindingType_ReadOnlyStorage, 4)     \
  X(kComputeStage, ShaderStage_Compute, 4)                      \
  X(kMapForReading, MapMode_Read, 1)                            \
  X(kMappable, BufferUsage_MapRead, 1)                          \
  X(kCopySource, BufferUsage_CopySrc, 4)                        \
  X(kCopyDestination, BufferUsage_CopyDst, 8)                   \
  X(kUniformUsage, BufferUsage_Uniform, 0x40)                   \
  X(kStorageUsage, BufferUsage_Storage, 0x80)

#define KZIG_CONSTANT(name, symbol, value) inline constexpr uint32_t name = value;
KZIG_WEBGPU_CONSTANTS(KZIG_CONSTANT)
#undef KZIG_CONSTANT

struct StringView {
  const char* data = nullptr;
  size_t length = 0;
};

struct ChainedStruct {
  const void* next = nullptr;
  Enum sType = 0;
};

/// Each `...CallbackInfo` but the next. A callback takes `Results`, a message, and the two pointers.
template <typename... Results>
struct CallbackInfo {
  const void* nextInChain = nullptr;
  Enum mode = kWhileProcessingEvents;
  void (*callback)(Results..., StringView, void*, void*) = nullptr;
  void* userdata1 = nullptr;
  void* userdata2 = nullptr;
};
using StatusCallbackInfo = CallbackInfo<Enum>;
using RequestCallbackInfo = CallbackInfo<Enum, Handle>;
using DeviceLostCallbackInfo = CallbackInfo<const Handle*, Enum>;

struct UncapturedErrorCallbackInfo {
  const void* nextInChain = nullptr;
  void (*callback)(const Handle*, Enum, StringView, void*, void*) = nullptr;
  void* userdata1 = nullptr;
  void* userdata2 = nullptr;
};

struct RequestAdapterOptions {
  const void* nextInChain = nullptr;
  Enum featureLevel = 0;
  Enum powerPreference = 0;
  Bool forceFallbackAdapter = 0;
  Enum backendType = 0;
  Handle compatibleSurface = nullptr;
};

struct AdapterInfo {
  const void* nextInChain = nullptr;
  StringView vendor, architecture, device, description;
  std::array<uint32_t, 6> rest = {};
};

struct Limits {
  const void* nextInChain = nullptr;
  std::array<uint32_t, 11> ofTexturesAndGroups = {};
  uint32_t maxStorageBuffersPerShaderStage = 0;
  std::array<uint32_t, 2> ofOtherBindings = {};
  uint64_t maxUniformBufferBindingSize = 0;
  uint64_t maxStorageBufferBindingSize = 0;
  uint32_t minUniformBufferOffsetAlignment = 0;
  uint32_t minStorageBufferOffsetAlignment = 0;
  uint32_t maxVertexBuffers = 0;
  uint64_t maxBufferSize = 0;
  std::array<uint32_t, 5> ofRendering = {};
  uint32_t maxComputeWorkgroupStorageSize = 0;
  uint32_t maxComputeInvocationsPerWorkgroup = 0;
  uint32_t maxComputeWorkgroupSizeX = 0;
  uint32_t maxComputeWorkgroupSizeY = 0;
  uint32_t maxComputeWorkgroupSizeZ = 0;
  uint32_t maxComputeWorkgroupsPerDimension = 0;
  uint32_t maxImmediateSize = 0;
};

/// How most descriptors start, and all there is to those of a queue and of a shader module.
struct Descriptor {
  const void* nextInChain = nullptr;
  StringView label = {};
};

struct DeviceDescriptor {
  Descriptor start = {};
  size_t requiredFeatureCount = 0;
  const Enum* requiredFeatures = nullptr;
  const Limits* requiredLimits = nullptr;
  Descriptor defaultQueue = {};
  DeviceLostCallbackInfo deviceLostCallbackInfo = {};
  UncapturedErrorCallbackInfo uncapturedErrorCallbackInfo = {};
};

struct BufferDescriptor {
  Descriptor start = {};
  Flags usage = 0;
  uint64_t size = 0;
  Bool mappedAtCreation = 0;
};

struct ShaderSourceWGSL {
  ChainedStruct chain = {.sType = kWgslSource};
  StringView code = {};
};

struct BufferBindingLayout {
  const void* nextInChain = nullptr;
  Enum type = 0;
  Bool hasDynamicOffset = 0;
  uint64_t minBindingSize = 0;
};

struct BindGroupLayoutEntry {
  const void* nextInChain = nullptr;
  uint32_t binding = 0;
  Flags visibility = 0;
  uint32_t bindingArraySize = 0;
  BufferBindingLayout buffer = {};
  /// Zeros say that the binding is no sampler or texture.
  std::array<uint64_t, 8> otherLayouts = {};
};

struct BindGroupLayoutDescriptor {
  Descriptor start = {};
  size_t entryCount = 0;
  const BindGroupLayoutEntry* entries = nullptr;
};

struct PipelineLayoutDescriptor {
  Descriptor start = {};
  size_t bindGroupLayoutCount = 0;
  const Handle* bindGroupLayouts = nullptr;
  uint32_t immediateSize = 0;
};

struct ComputeState {
  const void* nextInChain = nullptr;
  Handle module = nullptr;
  StringView entryPoint = {};
  size_t constantCount = 0;
  const void* constants = nullptr;
};

struct ComputePipelineDescriptor {
  Descriptor start = {};
  Handle layout = nullptr;
  ComputeState compute = {};
};

struct BindGroupEntry {
  const void* nextInChain = nullptr;
  uint32_t binding = 0;
  Handle buffer = nullptr;
  uint64_t offset = 0;
  uint64_t size = 0;
  Handle sampler = nullptr;
  Handle textureView = nullptr;
};

struct BindGroupDescriptor {
  Descriptor start = {};
  Handle layout = nullptr;
  size_t entryCount = 0;
  const BindGroupEntry* entries = nullptr;
};

using Release = void(Handle);
/// `wgpuDevicePoll`, which is wgpu's own. It is also how kzig knows that library.
using DevicePoll = Bool(Handle, Bool, const void*);

/// Each row has the symbol and its type. The first is not called: libraries that lack it lay out their
/// structs in other ways.
#define KZIG_WEBGPU_FUNCTIONS(X)                                                                      \
  X(wgpuHasInstanceFeature, Bool(Enum))                                                               \
  X(wgpuCreateInstance, Handle(const void*))                                                          \
  X(wgpuInstanceRequestAdapter, Future(Handle, const RequestAdapterOptions*, RequestCallbackInfo))    \
  X(wgpuInstanceProcessEvents, void(Handle))                                                          \
  X(wgpuAdapterGetInfo, Enum(Handle, AdapterInfo*))                                                   \
  X(wgpuAdapterInfoFreeMembers, void(AdapterInfo))                                                    \
  X(wgpuAdapterGetLimits, Enum(Handle, Limits*))                                                      \
  X(wgpuAdapterHasFeature, Bool(Handle, Enum))                                                        \
  X(wgpuAdapterRequestDevice, Future(Handle, const DeviceDescriptor*, RequestCallbackInfo))           \
  X(wgpuDeviceGetQueue, Handle(Handle))                                                               \
  X(wgpuDeviceCreateBuffer, Handle(Handle, const BufferDescriptor*))                                  \
  X(wgpuDeviceCreateShaderModule, Handle(Handle, const Descriptor*))                                  \
  X(wgpuDeviceCreateBindGroupLayout, Handle(Handle, const BindGroupLayoutDescriptor*))                \
  X(wgpuDeviceCreatePipelineLayout, Handle(Handle, const PipelineLayoutDescriptor*))                  \
  X(wgpuDeviceCreateComputePipeline, Handle(Handle, const ComputePipelineDescriptor*))                \
  X(wgpuDeviceCreateBindGroup, Handle(Handle, const BindGroupDescriptor*))                            \
  X(wgpuDeviceCreateCommandEncoder, Handle(Handle, const void*))                                      \
  X(wgpuCommandEncoderClearBuffer, void(Handle, Handle, uint64_t, uint64_t))                          \
  X(wgpuCommandEncoderCopyBufferToBuffer, void(Handle, Handle, uint64_t, Handle, uint64_t, uint64_t)) \
  X(wgpuCommandEncoderBeginComputePass, Handle(Handle, const void*))                                  \
  X(wgpuCommandEncoderFinish, Handle(Handle, const void*))                                            \
  X(wgpuComputePassEncoderSetPipeline, void(Handle, Handle))                                          \
  X(wgpuComputePassEncoderSetBindGroup, void(Handle, uint32_t, Handle, size_t, const uint32_t*))      \
  X(wgpuComputePassEncoderDispatchWorkgroups, void(Handle, uint32_t, uint32_t, uint32_t))             \
  X(wgpuComputePassEncoderEnd, void(Handle))                                                          \
  X(wgpuQueueWriteBuffer, void(Handle, Handle, uint64_t, const void*, size_t))                        \
  X(wgpuQueueSubmit, void(Handle, size_t, const Handle*))                                             \
  X(wgpuQueueOnSubmittedWorkDone, Future(Handle, StatusCallbackInfo))                                 \
  X(wgpuBufferMapAsync, Future(Handle, Flags, size_t, size_t, StatusCallbackInfo))                    \
  X(wgpuBufferGetConstMappedRange, const void*(Handle, size_t, size_t))                               \
  X(wgpuInstanceRelease, Release)                                                                     \
  X(wgpuAdapterRelease, Release)                                                                      \
  X(wgpuDeviceRelease, Release)                                                                       \
  X(wgpuQueueRelease, Release)                                                                        \
  X(wgpuBufferRelease, Release)                                                                       \
  X(wgpuShaderModuleRelease, Release)                                                                 \
  X(wgpuBindGroupLayoutRelease, Release)                                                              \
  X(wgpuPipelineLayoutRelease, Release)                                                               \
  X(wgpuComputePipelineRelease, Release)                                                              \
  X(wgpuBindGroupRelease, Release)                                                                    \
  X(wgpuCommandEncoderRelease, Release)                                                               \
  X(wgpuComputePassEncoderRelease, Release)                                                           \
  X(wgpuCommandBufferRelease, Release)

}  // namespace kzig::runtime::drivers::webgpu
