// Stands in for the CUDA and the HIP driver, with two devices each. It runs no kernel. It writes the module
// to the file `image` and each launch to the file `record`, and then does as $STAND_IN says:
//   (unset)  adds 1 to every byte of the last buffer that was allocated
//   report   prints template 1 with the value 7, and panics with the same message
//   fault    fails that call and all later ones
//   absent   has no device

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "device/drivers/vendor_api.h"

using namespace kzig::device::drivers::vendor;

namespace {

constexpr Status kInvalid = 1;
constexpr Status kFault = 700;

struct {
  int device = -1;
  Status status = kSuccess;
  unsigned char* lastBuffer = nullptr;
  size_t lastSize = 0;
  std::array<uint32_t, 128> statusBlock = {};
  bool hasStatusBlock = false;
} state;

bool plays(std::string_view role) {
  const char* asked = std::getenv("STAND_IN");
  return asked != nullptr && asked == role;
}

void* pointerAt(Address address) { return reinterpret_cast<void*>(address); }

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
  if (block[0] != 1) return;
  constexpr std::array<uint32_t, 4> kRecord = {4, 0, 1, 7};
  std::memcpy(pointerAt(block[2] | Address{block[3]} << 32), kRecord.data(), sizeof kRecord);
  block[4] = kRecord.size();
  block[6] = 1;
  block[8] = 2;
  block[11] = 3;
  block[14] = 1;
  block[15] = 7;
}

Status init(unsigned flags) { return flags != 0 ? kInvalid : plays("absent") ? kNoDevice : kSuccess; }

Status countDevices(int* count) {
  *count = 2;
  return kSuccess;
}

Status loadModule(Handle* module, const void* image) {
  if (state.device < 0) return kInvalid;
  const std::string_view bytes(static_cast<const char*>(image), sizeOfImage(static_cast<const char*>(image)));
  state.hasStatusBlock = bytes.find("kzig_status") != std::string_view::npos;
  std::FILE* file = std::fopen("image", "w");
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
  *module = &state;
  return kSuccess;
}

Status unloadModule(Handle /*module*/) { return state.status; }

Status findKernel(Handle* kernel, Handle /*module*/, const char* name) {
  *kernel = strdup(name);
  return state.status;
}

Status findGlobal(Address* address, size_t* size, Handle /*module*/, const char* name) {
  if (!state.hasStatusBlock || std::string_view(name) != "kzig_status") return kNotFound;
  *address = reinterpret_cast<Address>(state.statusBlock.data());
  *size = sizeof state.statusBlock;
  return state.status;
}

Status askKernel(int* answer, int attribute, Handle /*kernel*/) {
  *answer = attribute == kKernelGroupItems ? 256 : 1000;
  return state.status;
}

Status allocate(Address* address, size_t size) {
  if (size == 0) return kInvalid;
  state.lastBuffer = static_cast<unsigned char*>(std::memset(std::malloc(size), 0xcd, size));
  state.lastSize = size;
  *address = reinterpret_cast<Address>(state.lastBuffer);
  return state.status;
}

Status free(Address address) {
  std::free(pointerAt(address));
  return state.status;
}

Status fill(Address address, unsigned char byte, size_t size) {
  std::memset(pointerAt(address), byte, size);
  return state.status;
}

Status copyIn(Address to, const void* from, size_t size) {
  std::memcpy(pointerAt(to), from, size);
  return state.status;
}

Status copyOut(void* to, Address from, size_t size) {
  std::memcpy(to, pointerAt(from), size);
  return state.status;
}

Status launch(Handle kernel, unsigned groupsX, unsigned groupsY, unsigned groupsZ, unsigned x, unsigned y,
              unsigned z, unsigned shared, Handle /*stream*/, void** each, void** extra) {
  const auto key = [&](int index) { return reinterpret_cast<uintptr_t>(extra[index]); };
  if (each != nullptr || key(0) != kParametersKey || key(2) != kParameterBytesKey) return kInvalid;
  std::FILE* file = std::fopen("record", "w");
  std::fprintf(file,
               "device %d\nkernel %s\ngroups %u %u %u\nsize %u %u %u\nshared %u\nend %zu\nbuffer %zu\nbytes ",
               state.device, static_cast<char*>(kernel), groupsX, groupsY, groupsZ, x, y, z, shared, key(4),
               reinterpret_cast<uintptr_t>(state.lastBuffer));
  for (size_t index = 0; index < *static_cast<size_t*>(extra[3]); ++index) {
    std::fprintf(file, "%02x", static_cast<unsigned char*>(extra[1])[index]);
  }
  std::fclose(file);

  for (size_t index = 0; index < state.lastSize; ++index) ++state.lastBuffer[index];
  if (plays("report")) report();
  if (plays("fault")) state.status = kFault;
  return kSuccess;
}

Status makeEvent(Handle* event, unsigned /*flags*/) {
  *event = &state;
  return state.status;
}

Status destroyEvent(Handle /*event*/) { return state.status; }
Status recordEvent(Handle /*event*/, Handle /*stream*/) { return state.status; }
Status awaitEvent(Handle /*event*/) { return state.status; }

Status millisecondsBetween(float* milliseconds, Handle /*start*/, Handle /*end*/) {
  *milliseconds = 1.25F;
  return state.status;
}

}  // namespace

extern "C" {

// An indirect function lets one definition have both vendors' names.
#define EXPORT(name, inCuda, inHip, ...)                                                \
  void* resolve##inCuda() {                                                             \
    return reinterpret_cast<void*>(static_cast<std::add_pointer_t<__VA_ARGS__>>(name)); \
  }                                                                                     \
  [[gnu::ifunc("resolve" #inCuda)]] std::type_identity_t<__VA_ARGS__> inCuda;           \
  [[gnu::ifunc("resolve" #inCuda)]] std::type_identity_t<__VA_ARGS__> inHip;
KZIG_VENDOR_FUNCTIONS(EXPORT)

// These hold the definitions below to kzig's types.
#define DECLARE(symbol, ...) std::type_identity_t<__VA_ARGS__> symbol;
KZIG_CUDA_FUNCTIONS(DECLARE)
KZIG_HIP_FUNCTIONS(DECLARE)

const char* hipGetErrorName(Status status) { return status == kFault ? "ILLEGAL_ADDRESS" : "INVALID_VALUE"; }

Status cuGetErrorName(Status status, const char** name) {
  *name = hipGetErrorName(status);
  return kSuccess;
}

Status hipSetDevice(int device) {
  state.device = device;
  return kSuccess;
}

Status hipGetDeviceProperties(HipProperties* properties, int device) {
  *properties = {.name = {"Stand-in"},
                 .totalGlobalMem = size_t{1} << 25,
                 .sharedMemPerBlock = 49152,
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
  return kSuccess;
}

Status cuCtxSetCurrent(Handle context) {
  return hipSetDevice(static_cast<int>(reinterpret_cast<Address>(context)) - kFirstHandle);
}
}
