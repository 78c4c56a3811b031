// Stands in for the CUDA and the HIP driver, with two devices each. It runs no kernel. It writes the module
// to the file `image` and each launch to the file `record`, adds a line with its process to `launches`, and
// adds 1 to every byte of the last buffer that was allocated. The words in $STAND_IN ask for more:
//   report    prints template 1 with the value 7, and panics with the same message
//   ragged    and before that leaves a gap and an unfinished record in the log, and drops 5 prints
//   fault     the kernel faults. As cuda.h says of such errors, every later call fails and does nothing
//   blocking  the launch itself returns that fault
//   abort     the kernel ends the process, as a fault does under ROCm
//   second    only the second line of `launches` faults or aborts
//   busy      refuses the launch, which is no fault
//   reject    refuses the module
//   clamp     sets the stack limit to at most 2048, and says nothing
//   rocm6     is that release
//   absent    has no device
//   full      has no memory left
//
// A test in the same process can play another library through the functions `standIn*` at the end.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <map>
#include <string_view>
#include <type_traits>
#include <vector>

#include "runtime/drivers/vendor_api.h"

using namespace kzig::runtime::drivers::vendor;

namespace {

constexpr Status kInvalid = 1;
constexpr Status kBadImage = 218;
constexpr Status kFault = 700;

constexpr int kStaticSharedBytes = 1000;
constexpr size_t kLargestStack = 100'000;
/// Kernels reach mapped memory at another address than the host does.
constexpr Address kMappedBase = Address{1} << 60;

struct Allocation {
  size_t size;
  int device;
};

/// Work on a stream that does not synchronise with the default one. It happens only when it is waited for.
struct PendingFill {
  Handle stream;
  Address address;
  unsigned char byte;
  size_t size;
};

struct {
  int device = -1;
  Status status = kSuccess;
  unsigned char* lastBuffer = nullptr;
  size_t lastSize = 0;
  std::array<uint32_t, 128> statusBlock = {};
  bool hasStatusBlock = false;
  bool isCuda = false;
  size_t stackLimit = 1024;
  unsigned dynamicSharedLimit = 49152 - kStaticSharedBytes;
  int retainedContexts = 0;
  std::map<Address, Allocation> allocations;
  std::vector<PendingFill> pending;
} state;

bool plays(std::string_view role) {
  const char* asked = std::getenv("STAND_IN");
  return asked != nullptr && std::string_view(asked).find(role) != std::string_view::npos;
}

void* pointerAt(Address address) { return reinterpret_cast<void*>(address % kMappedBase); }

/// A code object ends with its section headers.
size_t sizeOfImage(const char* image) {
  if (std::strncmp(image, "\177ELF", 4) != 0) return std::strlen(image);
  uint64_t start = 0;
  uint16_t count = 0;
  std::memcpy(&start, image + 40, sizeof start);
  std::memcpy(&count, image + 60, sizeof count);
  return start + size_t{64} * count;
}

/// By word offsets into the status block of doc/abi.md.
void report() {
  std::array<uint32_t, 128>& block = state.statusBlock;
  const Address address = block[2] | Address{block[3]} << 32;
  if (block[0] != 2 || address < kMappedBase) return;
  auto* log = static_cast<uint32_t*>(pointerAt(address));
  uint32_t* mirror = log - block.size();
  const auto append = [&](std::array<uint32_t, 4> record) {
    std::ranges::copy(record, log + block[4]);
    block[4] += record.size();
  };
  if (plays("ragged")) {
    append({});
    append({4 | 1U << 31, 0, 1, 0});
    block[5] = mirror[5] = 5;
  }
  append({4, 0, 1, 7});
  block[6] = mirror[6] = 1;
  mirror[8] = 2;
  mirror[11] = 3;
  mirror[14] = 1;
  mirror[15] = 7;
}

Status runKernel() {
  std::ofstream("launches", std::ios::app) << getpid() << '\n';
  std::ifstream launches("launches");
  if (plays("second") && std::count(std::istreambuf_iterator<char>(launches), {}, '\n') != 2) return kSuccess;
  if (plays("report")) report();
  if (plays("abort")) std::abort();
  if (plays("fault")) state.status = kFault;
  return plays("blocking") ? state.status : kSuccess;
}

Status init(unsigned flags) { return flags != 0 ? kInvalid : plays("absent") ? kNoDevice : kSuccess; }

Status countDevices(int* count) {
  *count = 2;
  return kSuccess;
}

Status loadModule(Handle* module, const void* image) {
  if (state.device < 0) return kInvalid;
  if (plays("reject")) return kBadImage;
  const std::string_view bytes(static_cast<const char*>(image), sizeOfImage(static_cast<const char*>(image)));
  state.hasStatusBlock = bytes.find("kzig_status") != std::string_view::npos;
  std::FILE* file = std::fopen("image", "w");
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
  *module = &state;
  return kSuccess;
}

Status unloadModule(Handle /*module*/) { return kSuccess; }

Status findKernel(Handle* kernel, Handle /*module*/, const char* name) {
  *kernel = strdup(name);
  return kSuccess;
}

Status findGlobal(Address* address, size_t* size, Handle /*module*/, const char* name) {
  if (!state.hasStatusBlock || std::string_view(name) != "kzig_status") return kNotFound;
  *address = reinterpret_cast<Address>(state.statusBlock.data());
  *size = sizeof state.statusBlock;
  return kSuccess;
}

Status askKernel(int* answer, int attribute, Handle /*kernel*/) {
  *answer = attribute == kKernelGroupItems ? 256 : attribute == kKernelSharedBytes ? kStaticSharedBytes : 0;
  return kSuccess;
}

Status allocate(Address* address, size_t size) {
  if (size == 0) return kInvalid;
  if (plays("full")) return kOutOfMemory;
  state.lastBuffer = static_cast<unsigned char*>(std::memset(std::malloc(size), 0xcd, size));
  state.lastSize = size;
  *address = reinterpret_cast<Address>(state.lastBuffer);
  state.allocations[*address] = {size, state.device};
  return kSuccess;
}

Status allocateOnHost(void** bytes, size_t size, unsigned flags) {
  if (flags != (state.isCuda ? kMapped : kMapped | kHipCoherent)) return kInvalid;
  *bytes = std::memset(std::malloc(size), 0xcd, size);
  return kSuccess;
}

Status freeOnHost(void* bytes) {
  std::free(bytes);
  return kSuccess;
}

Status addressOnDevice(Address* address, void* bytes, unsigned flags) {
  *address = kMappedBase + reinterpret_cast<Address>(bytes);
  return flags == 0 ? kSuccess : kInvalid;
}

Status askLimit(size_t* value, int limit) {
  *value = state.stackLimit;
  return limit == kStackLimit ? kSuccess : kInvalid;
}

Status free(Address address) {
  if (state.allocations.erase(address) == 0) return kInvalid;
  if (pointerAt(address) == state.lastBuffer) state.lastSize = 0;
  std::free(pointerAt(address));
  return kSuccess;
}

Status fill(Address address, unsigned char byte, size_t size) {
  std::memset(pointerAt(address), byte, size);
  return kSuccess;
}

Status copyIn(Address to, const void* from, size_t size) {
  std::memcpy(pointerAt(to), from, size);
  return kSuccess;
}

Status copyOut(void* to, Address from, size_t size) {
  std::memcpy(to, pointerAt(from), size);
  return kSuccess;
}

Status launch(Handle kernel, unsigned groupsX, unsigned groupsY, unsigned groupsZ, unsigned x, unsigned y,
              unsigned z, unsigned shared, Handle /*stream*/, void** each, void** extra) {
  const auto key = [&](int index) { return reinterpret_cast<uintptr_t>(extra[index]); };
  if (plays("busy") || each != nullptr || (state.isCuda && shared > state.dynamicSharedLimit))
    return kInvalid;
  if (extra == nullptr) return runKernel();
  if (key(0) != kParametersKey || key(2) != kParameterBytesKey) return kInvalid;
  std::FILE* file = std::fopen("record", "w");
  std::fprintf(file,
               "device %d\nkernel %s\ngroups %u %u %u\nsize %u %u %u\nshared %u\nstack %zu\nend %zu\nbuffer "
               "%zu\nbytes ",
               state.device, static_cast<char*>(kernel), groupsX, groupsY, groupsZ, x, y, z, shared,
               state.stackLimit, key(4), reinterpret_cast<uintptr_t>(state.lastBuffer));
  for (size_t index = 0; index < *static_cast<size_t*>(extra[3]); ++index) {
    std::fprintf(file, "%02x", static_cast<unsigned char*>(extra[1])[index]);
  }
  std::fclose(file);

  for (size_t index = 0; index < state.lastSize; ++index) ++state.lastBuffer[index];
  return runKernel();
}

Status makeEvent(Handle* event, unsigned /*flags*/) {
  *event = &state;
  return kSuccess;
}

Status destroyEvent(Handle /*event*/) { return kSuccess; }
Status recordEvent(Handle /*event*/, Handle /*stream*/) { return kSuccess; }
Status awaitEvent(Handle /*event*/) { return kSuccess; }

Status awaitStream(Handle stream) {
  for (const PendingFill& work : state.pending) {
    if (work.stream == stream) fill(work.address, work.byte, work.size);
  }
  std::erase_if(state.pending, [&](const PendingFill& work) { return work.stream == stream; });
  return kSuccess;
}

Status millisecondsBetween(float* milliseconds, Handle /*start*/, Handle /*end*/) {
  *milliseconds = 1.25F;
  return kSuccess;
}

/// `function`, until a kernel has faulted.
template <auto function, typename... Arguments>
Status unlessLost(Arguments... arguments) {
  return state.status != kSuccess ? state.status : function(arguments...);
}

}  // namespace

extern "C" {

// An indirect function lets one definition have both vendors' names.
#define EXPORT(name, inCuda, inHip, ...)                                      \
  void* resolve##inCuda() {                                                   \
    using Pointer = std::add_pointer_t<__VA_ARGS__>;                          \
    return reinterpret_cast<void*>(Pointer{unlessLost<Pointer{name}>});       \
  }                                                                           \
  [[gnu::ifunc("resolve" #inCuda)]] std::type_identity_t<__VA_ARGS__> inCuda; \
  [[gnu::ifunc("resolve" #inCuda)]] std::type_identity_t<__VA_ARGS__> inHip;
KZIG_VENDOR_FUNCTIONS(EXPORT)

// These hold the definitions below to kzig's types.
#define DECLARE(symbol, ...) std::type_identity_t<__VA_ARGS__> symbol;
KZIG_CUDA_FUNCTIONS(DECLARE)
KZIG_HIP_FUNCTIONS(DECLARE)

const char* hipGetErrorName(Status status) {
  if (status == kOutOfMemory) return "OUT_OF_MEMORY";
  return status == kFault ? "ILLEGAL_ADDRESS" : status == kBadImage ? "INVALID_IMAGE" : "INVALID_VALUE";
}

Status cuGetErrorName(Status status, const char** name) {
  *name = hipGetErrorName(status);
  return kSuccess;
}

Status hipModuleLoadData(Handle* module, const void* image) { return unlessLost<loadModule>(module, image); }

Status cuModuleLoadDataEx(Handle* module, const void* image, unsigned count, int* options, void** values) {
  const auto valueOf = [&](int option) {
    return values[std::find(options, options + count, option) - options];
  };
  const Status status = unlessLost<loadModule>(module, image);
  if (status == kBadImage) {
    std::snprintf(static_cast<char*>(valueOf(kCudaErrorLog)),
                  reinterpret_cast<size_t>(valueOf(kCudaErrorLogBytes)), "line 9; error\n");
  }
  return status;
}

Status cuCtxSetLimit(int limit, size_t value) {
  if (limit != kStackLimit || value > kLargestStack) return kInvalid;
  state.stackLimit = plays("clamp") ? std::min<size_t>(value, 2048) : value;
  return state.status;
}

#ifndef ROCM_5_2
Status hipDeviceSetLimit(int limit, size_t value) { return cuCtxSetLimit(limit, value); }
#endif

Status hipRuntimeGetVersion(int* version) {
  *version = plays("rocm6") ? 60'241'134 : 70'051'831;
  return kSuccess;
}

Status cuFuncSetAttribute(Handle /*kernel*/, int attribute, int value) {
  if (attribute != kCudaKernelDynamicShared || value + kStaticSharedBytes > 65536) return kInvalid;
  state.dynamicSharedLimit = value;
  return state.status;
}

Status hipSetDevice(int device) {
  state.device = device;
  return kSuccess;
}

Status hipGetDeviceProperties(HipProperties* properties, int device) {
  *properties = {.name = {"Stand-in"},
                 .totalGlobalMem = size_t{1} << 25,
                 .sharedMemPerBlock = 65536,
                 .maxThreadsPerBlock = 512,
                 .maxThreadsDim = {512, 512, 32},
                 .maxGridSize = {100000, 60000, 50000}};
  std::strcpy(properties->gcnArchName.data(), device == 0 ? "gfx90a:sramecc+:xnack-" : "gfx1100");
  return kSuccess;
}

/// A handle is not its device's number.
constexpr int kFirstHandle = 40;

Status cuDeviceGet(int* handle, int device) {
  *handle = kFirstHandle + device;
  return kSuccess;
}

Status cuDeviceGetName(char* name, int size, int /*handle*/) {
  std::snprintf(name, size, "Stand-in");
  return kSuccess;
}

/// The second device is one that kzig does not know.
Status cuDeviceGetAttribute(int* answer, int attribute, int handle) {
  constexpr std::array<int, 9> kLimits = {0, 512, 512, 512, 32, 100000, 60000, 50000, 49152};
  const bool isFirst = handle == kFirstHandle;
  if (attribute == kCudaMajor) {
    *answer = isFirst ? 8 : 9;
  } else if (attribute == kCudaOptInSharedBytes) {
    *answer = 65536;
  } else {
    *answer = attribute == kCudaMinor ? 9 : kLimits.at(attribute);
  }
  return kSuccess;
}

Status cuDeviceTotalMem_v2(size_t* size, int /*handle*/) {  // NOLINT(readability-identifier-naming)
  *size = size_t{1} << 25;
  return kSuccess;
}

Status cuDevicePrimaryCtxRetain(Handle* context, int handle) {
  *context = pointerAt(handle);
  ++state.retainedContexts;
  return kSuccess;
}

Status cuDevicePrimaryCtxRelease_v2(int handle) {  // NOLINT(readability-identifier-naming)
  if (handle < kFirstHandle) return kInvalid;
  --state.retainedContexts;
  return kSuccess;
}

Status cuPointerGetAttribute(void* answer, int attribute, Address address) {
  auto found = state.allocations.upper_bound(address);
  if (attribute != kCudaPointerDevice || found == state.allocations.begin()) return kInvalid;
  const auto& [start, allocation] = *--found;
  *static_cast<int*>(answer) = allocation.device;
  return address - start < allocation.size ? kSuccess : kInvalid;
}

Status cuCtxSetCurrent(Handle context) {
  if (context == nullptr) return kSuccess;
  state.isCuda = true;
  return hipSetDevice(static_cast<int>(reinterpret_cast<Address>(context)) - kFirstHandle);
}

int standInRetainedContexts() { return state.retainedContexts; }
size_t standInAllocations() { return state.allocations.size(); }

Address standInAllocate(size_t size, int device) {
  Address address = 0;
  allocate(&address, size);
  state.allocations[address].device = device;
  return address;
}

void standInFillOnStream(Handle stream, Address address, unsigned char byte, size_t size) {
  state.pending.push_back({stream, address, byte, size});
}
}
