// The Direct3D 12 that any compute program needs, cut down to the least. Nothing here is particular to kzig.
// Each failure ends the program, which also frees everything.
#pragma once

// The calls of COM in C, and the definitions of its interfaces' ids.
#define COBJMACROS
#define INITGUID
#include <d3d12.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                           \
  do {                                                                        \
    const HRESULT result = (call);                                            \
    if (FAILED(result)) {                                                     \
      fprintf(stderr, "%s failed with %#lx\n", #call, (unsigned long)result); \
      exit(1);                                                                \
    }                                                                         \
  } while (0)

typedef struct {
  ID3D12Device* device;
  ID3D12CommandQueue* queue;
} Gpu;

typedef struct {
  D3D12_GPU_VIRTUAL_ADDRESS address;
  void* bytes;
} Buffer;

// The default adapter.
static Gpu openGpu(void) {
  Gpu gpu;
  CHECK(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void**)&gpu.device));
  const D3D12_COMMAND_QUEUE_DESC queue = {.Type = D3D12_COMMAND_LIST_TYPE_COMPUTE};
  CHECK(ID3D12Device_CreateCommandQueue(gpu.device, &queue, &IID_ID3D12CommandQueue, (void**)&gpu.queue));
  return gpu;
}

// In the host's memory, which both sides can use without copies. The device's own would be faster.
static Buffer makeBuffer(const Gpu* gpu, UINT64 size) {
  const D3D12_HEAP_PROPERTIES heap = {.Type = D3D12_HEAP_TYPE_CUSTOM,
                                      .CPUPageProperty = D3D12_CPU_PAGE_PROPERTY_WRITE_BACK,
                                      .MemoryPoolPreference = D3D12_MEMORY_POOL_L0};
  const D3D12_RESOURCE_DESC shape = {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                     .Width = size,
                                     .Height = 1,
                                     .DepthOrArraySize = 1,
                                     .MipLevels = 1,
                                     .SampleDesc.Count = 1,
                                     .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                     .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
  ID3D12Resource* resource;
  CHECK(ID3D12Device_CreateCommittedResource(gpu->device, &heap, D3D12_HEAP_FLAG_NONE, &shape,
                                             D3D12_RESOURCE_STATE_COMMON, NULL, &IID_ID3D12Resource,
                                             (void**)&resource));
  Buffer buffer = {.address = ID3D12Resource_GetGPUVirtualAddress(resource)};
  CHECK(ID3D12Resource_Map(resource, 0, NULL, &buffer.bytes));
  return buffer;
}

static D3D12_SHADER_BYTECODE readModule(const char* path) {
  FILE* file = fopen(path, "rb");
  const long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  void* bytes = size > 0 ? malloc(size) : NULL;
  if (bytes == NULL || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, size, 1, file) != 1) {
    perror(path);
    exit(1);
  }
  fclose(file);
  return (D3D12_SHADER_BYTECODE){bytes, size};
}

// A list of commands in which the module's kernel and these root parameters are set.
static ID3D12GraphicsCommandList* beginCommands(const Gpu* gpu, const char* path,
                                                const D3D12_ROOT_PARAMETER* parameters, UINT count) {
  const D3D12_ROOT_SIGNATURE_DESC layout = {.NumParameters = count, .pParameters = parameters};
  ID3DBlob* packed;
  CHECK(D3D12SerializeRootSignature(&layout, D3D_ROOT_SIGNATURE_VERSION_1, &packed, NULL));
  D3D12_COMPUTE_PIPELINE_STATE_DESC kernel = {.CS = readModule(path)};
  CHECK(ID3D12Device_CreateRootSignature(gpu->device, 0, ID3D10Blob_GetBufferPointer(packed),
                                         ID3D10Blob_GetBufferSize(packed), &IID_ID3D12RootSignature,
                                         (void**)&kernel.pRootSignature));
  ID3D12PipelineState* pipeline;
  CHECK(ID3D12Device_CreateComputePipelineState(gpu->device, &kernel, &IID_ID3D12PipelineState,
                                                (void**)&pipeline));

  ID3D12CommandAllocator* allocator;
  CHECK(ID3D12Device_CreateCommandAllocator(gpu->device, D3D12_COMMAND_LIST_TYPE_COMPUTE,
                                            &IID_ID3D12CommandAllocator, (void**)&allocator));
  ID3D12GraphicsCommandList* commands;
  CHECK(ID3D12Device_CreateCommandList(gpu->device, 0, D3D12_COMMAND_LIST_TYPE_COMPUTE, allocator, pipeline,
                                       &IID_ID3D12GraphicsCommandList, (void**)&commands));
  ID3D12GraphicsCommandList_SetComputeRootSignature(commands, kernel.pRootSignature);
  return commands;
}

// Waits for them.
static void runCommands(const Gpu* gpu, ID3D12GraphicsCommandList* commands) {
  CHECK(ID3D12GraphicsCommandList_Close(commands));
  ID3D12CommandList* list = (ID3D12CommandList*)commands;
  ID3D12CommandQueue_ExecuteCommandLists(gpu->queue, 1, &list);
  ID3D12Fence* fence;
  CHECK(ID3D12Device_CreateFence(gpu->device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void**)&fence));
  CHECK(ID3D12CommandQueue_Signal(gpu->queue, fence, 1));
  // Without an event, this returns once the fence has the value.
  CHECK(ID3D12Fence_SetEventOnCompletion(fence, 1, NULL));
  CHECK(ID3D12Device_GetDeviceRemovedReason(gpu->device));
}
