// Compiles only if kzig's declarations agree with cuda.h (given -DCHECK_CUDA) or with HIP's header
// (-DCHECK_HIP).

#include "alike.h"
#include "runtime/drivers/vendor_api.h"

#ifdef CHECK_CUDA
#include <cuda.h>
#endif
#ifdef CHECK_HIP
#include <hip/hip_runtime_api.h>
#endif

using namespace kzig::runtime::drivers::vendor;

#ifdef CHECK_CUDA
#define CHECK_SHARED(name, inCuda, inHip, ...) CHECK_FUNCTION(inCuda, __VA_ARGS__)
KZIG_VENDOR_FUNCTIONS(CHECK_SHARED)
KZIG_CUDA_FUNCTIONS(CHECK_FUNCTION)

static_assert(kSuccess == CUDA_SUCCESS && kNoDevice == CUDA_ERROR_NO_DEVICE &&
              kNotFound == CUDA_ERROR_NOT_FOUND);
static_assert(kOutOfMemory == CUDA_ERROR_OUT_OF_MEMORY &&
              kCudaPointerDevice == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
static_assert(kKernelGroupItems == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(kKernelSharedBytes == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
static_assert(kKernelLocalBytes == CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
static_assert(kCudaKernelDynamicShared == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
static_assert(kStackLimit == CU_LIMIT_STACK_SIZE && kMapped == CU_MEMHOSTALLOC_DEVICEMAP);
static_assert(kCudaErrorLog == CU_JIT_ERROR_LOG_BUFFER &&
              kCudaErrorLogBytes == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
static_assert(kCudaOptInSharedBytes == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
static_assert(kParametersKey == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT);
static_assert(kParameterBytesKey == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT);
static_assert(kCudaEndKey == CU_LAUNCH_PARAM_END_AS_INT);
static_assert(kCudaGroupItems == CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(kCudaGroupSizeX == CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X);
static_assert(kCudaGroupSizeX + 1 == CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y);
static_assert(kCudaGroupSizeX + 2 == CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z);
static_assert(kCudaGroupsX == CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
static_assert(kCudaGroupsX + 1 == CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y);
static_assert(kCudaGroupsX + 2 == CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z);
static_assert(kCudaSharedBytes == CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
static_assert(kCudaMajor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(kCudaMinor == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
#endif

#ifdef CHECK_HIP
#define CHECK_SHARED(name, inCuda, inHip, ...) CHECK_FUNCTION(inHip, __VA_ARGS__)
KZIG_VENDOR_FUNCTIONS(CHECK_SHARED)
KZIG_HIP_FUNCTIONS(CHECK_FUNCTION)

static_assert(kSuccess == hipSuccess && kNoDevice == hipErrorNoDevice && kNotFound == hipErrorNotFound);
static_assert(kOutOfMemory == hipErrorOutOfMemory);
static_assert(kKernelGroupItems == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(kKernelSharedBytes == HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
static_assert(kMapped == hipHostMallocMapped && kHipCoherent == hipHostMallocCoherent);
#if HIP_VERSION >= 50300000
CHECK_FUNCTION(hipDeviceSetLimit, SetLimit)
static_assert(kStackLimit == hipLimitStackSize);
#endif

// The keys are casts to a pointer, which only the compiler's folding can compare.
#define CHECK_KEY(ours, theirs) static_assert(__builtin_constant_p(0) ? (ours) == (uintptr_t)(theirs) : false)
CHECK_KEY(kParametersKey, HIP_LAUNCH_PARAM_BUFFER_POINTER);
CHECK_KEY(kParameterBytesKey, HIP_LAUNCH_PARAM_BUFFER_SIZE);
CHECK_KEY(kHipEndKey, HIP_LAUNCH_PARAM_END);

#define CHECK_FIELD(field)                                                            \
  static_assert(offsetof(HipProperties, field) == offsetof(hipDeviceProp_t, field) && \
                sizeof(HipProperties::field) == sizeof(hipDeviceProp_t::field))
CHECK_FIELD(name);
CHECK_FIELD(totalGlobalMem);
CHECK_FIELD(sharedMemPerBlock);
CHECK_FIELD(maxThreadsPerBlock);
CHECK_FIELD(maxThreadsDim);
CHECK_FIELD(maxGridSize);
CHECK_FIELD(gcnArchName);
#endif
