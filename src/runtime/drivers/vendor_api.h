#pragma once

/// The parts of CUDA's driver API and of HIP that kzig uses, declared here so that the build needs neither
/// toolkit. test/drivers checks each declaration against the vendors' headers.

#include <array>
#include <cstddef>
#include <cstdint>

namespace kzig::runtime::drivers::vendor {

using Status = int;
using Handle = void*;
/// An integer in CUDA and a pointer in HIP, which are passed alike.
using Address = uint64_t;
/// Also the type of `hipDeviceSetLimit`, which came with ROCm 5.3.
using SetLimit = Status(int, size_t);

/// What both have: kzig's name, the symbol in CUDA, the symbol in HIP, and the type.
#define KZIG_VENDOR_FUNCTIONS(X)                                                                          \
  X(init, cuInit, hipInit, Status(unsigned))                                                              \
  X(countDevices, cuDeviceGetCount, hipGetDeviceCount, Status(int*))                                      \
  X(unloadModule, cuModuleUnload, hipModuleUnload, Status(Handle))                                        \
  X(findKernel, cuModuleGetFunction, hipModuleGetFunction, Status(Handle*, Handle, const char*))          \
  X(findGlobal, cuModuleGetGlobal_v2, hipModuleGetGlobal, Status(Address*, size_t*, Handle, const char*)) \
  X(askKernel, cuFuncGetAttribute, hipFuncGetAttribute, Status(int*, int, Handle))                        \
  X(allocate, cuMemAlloc_v2, hipMalloc, Status(Address*, size_t))                                         \
  X(free, cuMemFree_v2, hipFree, Status(Address))                                                         \
  X(allocateOnHost, cuMemHostAlloc, hipHostMalloc, Status(void**, size_t, unsigned))                      \
  X(freeOnHost, cuMemFreeHost, hipHostFree, Status(void*))                                                \
  X(addressOnDevice, cuMemHostGetDevicePointer_v2, hipHostGetDevicePointer,                               \
    Status(Address*, void*, unsigned))                                                                    \
  X(askLimit, cuCtxGetLimit, hipDeviceGetLimit, Status(size_t*, int))                                     \
  X(fill, cuMemsetD8_v2, hipMemsetD8, Status(Address, unsigned char, size_t))                             \
  X(copyIn, cuMemcpyHtoD_v2, hipMemcpyHtoD, Status(Address, const void*, size_t))                         \
  X(copyOut, cuMemcpyDtoH_v2, hipMemcpyDtoH, Status(void*, Address, size_t))                              \
  X(launch, cuLaunchKernel, hipModuleLaunchKernel,                                                        \
    Status(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle, void**,  \
           void**))                                                                                       \
  X(makeEvent, cuEventCreate, hipEventCreateWithFlags, Status(Handle*, unsigned))                         \
  X(destroyEvent, cuEventDestroy_v2, hipEventDestroy, Status(Handle))                                     \
  X(recordEvent, cuEventRecord, hipEventRecord, Status(Handle, Handle))                                   \
  X(awaitEvent, cuEventSynchronize, hipEventSynchronize, Status(Handle))                                  \
  X(awaitStream, cuStreamSynchronize, hipStreamSynchronize, Status(Handle))                               \
  X(millisecondsBetween, cuEventElapsedTime, hipEventElapsedTime, Status(float*, Handle, Handle))

/// What only one has: the symbol and the type.
#define KZIG_CUDA_FUNCTIONS(X)                          \
  X(cuGetErrorName, Status(Status, const char**))       \
  X(cuDeviceGet, Status(int*, int))                     \
  X(cuDeviceGetName, Status(char*, int, int))           \
  X(cuDeviceGetAttribute, Status(int*, int, int))       \
  X(cuDeviceTotalMem_v2, Status(size_t*, int))          \
  X(cuDevicePrimaryCtxRetain, Status(Handle*, int))     \
  X(cuDevicePrimaryCtxRelease_v2, Status(int))          \
  X(cuPointerGetAttribute, Status(void*, int, Address)) \
  X(cuCtxSetCurrent, Status(Handle))                    \
  X(cuCtxSetLimit, SetLimit)                            \
  X(cuFuncSetAttribute, Status(Handle, int, int))       \
  X(cuModuleLoadDataEx, Status(Handle*, const void*, unsigned, int*, void**))

#define KZIG_HIP_FUNCTIONS(X)                            \
  X(hipGetErrorName, const char*(Status))                \
  X(hipGetDeviceProperties, Status(HipProperties*, int)) \
  X(hipModuleLoadData, Status(Handle*, const void*))     \
  X(hipRuntimeGetVersion, Status(int*))                  \
  X(hipSetDevice, Status(int))

inline constexpr Status kSuccess = 0;
inline constexpr Status kOutOfMemory = 2;
inline constexpr Status kNoDevice = 100;
inline constexpr Status kNotFound = 500;

/// For `askKernel`.
inline constexpr int kKernelGroupItems = 0;
inline constexpr int kKernelSharedBytes = 1;
inline constexpr int kKernelLocalBytes = 3;

/// For `cuFuncSetAttribute`.
inline constexpr int kCudaKernelDynamicShared = 8;

/// For `cuPointerGetAttribute`.
inline constexpr int kCudaPointerDevice = 9;

/// For `askLimit` and `SetLimit`.
inline constexpr int kStackLimit = 0;

/// For `allocateOnHost`.
inline constexpr unsigned kMapped = 2;
inline constexpr unsigned kHipCoherent = 0x40000000;

/// For `cuModuleLoadDataEx`.
inline constexpr int kCudaErrorLog = 5;
inline constexpr int kCudaErrorLogBytes = 6;

/// The keys in the last argument of `launch`.
inline constexpr uintptr_t kParametersKey = 1;
inline constexpr uintptr_t kParameterBytesKey = 2;
inline constexpr uintptr_t kCudaEndKey = 0;
inline constexpr uintptr_t kHipEndKey = 3;

/// For `cuDeviceGetAttribute`. Those for y and z follow that for x.
inline constexpr int kCudaGroupItems = 1;
inline constexpr int kCudaGroupSizeX = 2;
inline constexpr int kCudaGroupsX = 5;
inline constexpr int kCudaSharedBytes = 8;
inline constexpr int kCudaMajor = 75;
inline constexpr int kCudaMinor = 76;
inline constexpr int kCudaOptInSharedBytes = 97;

/// The `hipDeviceProp_t` of ROCm 5. Later releases have a new symbol for their new layout.
struct HipProperties {
  std::array<char, 256> name;
  size_t totalGlobalMem;
  size_t sharedMemPerBlock;
  std::array<char, 8> unusedRegisters;
  int maxThreadsPerBlock;
  std::array<int, 3> maxThreadsDim;
  std::array<int, 3> maxGridSize;
  std::array<char, 88> unusedMiddle;
  std::array<char, 256> gcnArchName;
  std::array<char, 140> unusedEnd;
};

}  // namespace kzig::runtime::drivers::vendor
