// Compiles only if kzig's declarations agree with webgpu.h, and with wgpu.h for what is wgpu's own.

#include <wgpu.h>

#include "alike.h"
#include "runtime/drivers/webgpu_api.h"

using namespace kzig::runtime::drivers::webgpu;

KZIG_WEBGPU_FUNCTIONS(CHECK_FUNCTION)
CHECK_FUNCTION(wgpuDevicePoll, DevicePoll)

#define CHECK_CONSTANT(name, symbol, value) static_assert(name == WGPU##symbol);
KZIG_WEBGPU_CONSTANTS(CHECK_CONSTANT)

#define CHECK_FIELD_OF(Ours, Theirs, field)                         \
  static_assert(offsetof(Ours, field) == offsetof(Theirs, field) && \
                isAlike<decltype(Ours::field), decltype(Theirs::field)>())
#define CHECK_FIELD(Struct, field) CHECK_FIELD_OF(Struct, WGPU##Struct, field)

#define CHECK_CALLBACK(Ours, Theirs)                                                                        \
  static_assert(sizeof(Ours) == sizeof(Theirs) && offsetof(Ours, callback) == offsetof(Theirs, callback) && \
                kAgrees<std::remove_pointer_t<decltype(Ours::callback)>,                                    \
                        std::remove_pointer_t<decltype(Theirs::callback)>>);                                \
  CHECK_FIELD_OF(Ours, Theirs, userdata1)

CHECK_CALLBACK(StatusCallbackInfo, WGPUBufferMapCallbackInfo);
CHECK_CALLBACK(StatusCallbackInfo, WGPUQueueWorkDoneCallbackInfo);
CHECK_CALLBACK(RequestCallbackInfo, WGPURequestAdapterCallbackInfo);
CHECK_CALLBACK(RequestCallbackInfo, WGPURequestDeviceCallbackInfo);
CHECK_CALLBACK(DeviceLostCallbackInfo, WGPUDeviceLostCallbackInfo);
CHECK_CALLBACK(UncapturedErrorCallbackInfo, WGPUUncapturedErrorCallbackInfo);
CHECK_FIELD_OF(StatusCallbackInfo, WGPUBufferMapCallbackInfo, mode);

// The functions have compared the size of each struct that they take.
static_assert(sizeof(ShaderSourceWGSL) == sizeof(WGPUShaderSourceWGSL));
CHECK_FIELD(StringView, length);
CHECK_FIELD(ChainedStruct, sType);
CHECK_FIELD(ShaderSourceWGSL, code);
CHECK_FIELD(RequestAdapterOptions, powerPreference);
CHECK_FIELD(RequestAdapterOptions, backendType);
CHECK_FIELD(AdapterInfo, device);
CHECK_FIELD(AdapterInfo, description);
CHECK_FIELD(Limits, maxStorageBuffersPerShaderStage);
CHECK_FIELD(Limits, maxUniformBufferBindingSize);
CHECK_FIELD(Limits, maxStorageBufferBindingSize);
CHECK_FIELD(Limits, minStorageBufferOffsetAlignment);
CHECK_FIELD(Limits, maxBufferSize);
CHECK_FIELD(Limits, maxComputeWorkgroupStorageSize);
CHECK_FIELD(Limits, maxComputeInvocationsPerWorkgroup);
CHECK_FIELD(Limits, maxComputeWorkgroupSizeX);
CHECK_FIELD(Limits, maxComputeWorkgroupSizeY);
CHECK_FIELD(Limits, maxComputeWorkgroupSizeZ);
CHECK_FIELD(Limits, maxComputeWorkgroupsPerDimension);
CHECK_FIELD(DeviceDescriptor, requiredFeatureCount);
CHECK_FIELD(DeviceDescriptor, requiredFeatures);
CHECK_FIELD(DeviceDescriptor, requiredLimits);
CHECK_FIELD(DeviceDescriptor, deviceLostCallbackInfo);
CHECK_FIELD(DeviceDescriptor, uncapturedErrorCallbackInfo);
CHECK_FIELD(BufferDescriptor, usage);
CHECK_FIELD(BufferDescriptor, size);
CHECK_FIELD(BufferBindingLayout, type);
CHECK_FIELD(BindGroupLayoutEntry, binding);
CHECK_FIELD(BindGroupLayoutEntry, visibility);
CHECK_FIELD(BindGroupLayoutEntry, buffer);
CHECK_FIELD(BindGroupLayoutDescriptor, entryCount);
CHECK_FIELD(BindGroupLayoutDescriptor, entries);
CHECK_FIELD(PipelineLayoutDescriptor, bindGroupLayoutCount);
CHECK_FIELD(PipelineLayoutDescriptor, bindGroupLayouts);
CHECK_FIELD(ComputeState, module);
CHECK_FIELD(ComputeState, entryPoint);
CHECK_FIELD(ComputePipelineDescriptor, layout);
CHECK_FIELD(ComputePipelineDescriptor, compute);
CHECK_FIELD(BindGroupEntry, binding);
CHECK_FIELD(BindGroupEntry, buffer);
CHECK_FIELD(BindGroupEntry, offset);
CHECK_FIELD(BindGroupEntry, size);
CHECK_FIELD(BindGroupDescriptor, layout);
CHECK_FIELD(BindGroupDescriptor, entryCount);
CHECK_FIELD(BindGroupDescriptor, entries);
