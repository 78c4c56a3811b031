// NVIDIA's devices. The driver compiles PTX.

#include <fmt/core.h>

#include <algorithm>

#include "runtime/drivers/vendor.h"
#include "support/failure.h"
#include "target/query.h"

namespace kzig::runtime::drivers {
namespace vendor {
namespace {

constexpr size_t kLogBytes = 16 << 10;
constexpr uint32_t kSharedBytesWithoutOptIn = 48 << 10;

/// The newest chip that kzig knows, up to this generation: PTX runs on later chips too. Empty if there is
/// none.
std::string chipFor(int generation) {
  const std::vector<std::string_view> known = supportedChips(Arch::nvptx64);
  for (; generation > 0; --generation) {
    std::string chip = fmt::format("sm_{}", generation);
    if (std::ranges::count(known, chip) != 0) return chip;
  }
  return {};
}

class CudaDriver final : public VendorDriver {
 public:
  CudaDriver() : VendorDriver(Vendor::cuda, {"libcuda.so.1"}) {}

  KZIG_CUDA_FUNCTIONS(KZIG_OWN_ENTRY)

 private:
  const char* nameOf(Status status) const override {
    const char* name = nullptr;
    cuGetErrorName(status, &name);
    return name;
  }

  int handleOf(int device) const {
    int handle = 0;
    check(cuDeviceGet(&handle, device), "find a device");
    return handle;
  }

  DeviceFacts describe(int device) const override {
    const int handle = handleOf(device);
    const auto ask = [&](int attribute) {
      int answer = 0;
      check(cuDeviceGetAttribute(&answer, attribute, handle), "describe a device");
      return static_cast<uint32_t>(answer);
    };
    const auto askAxes = [&](int first) { return Triple{ask(first), ask(first + 1), ask(first + 2)}; };
    std::array<char, 256> name = {};
    check(cuDeviceGetName(name.data(), name.size() - 1, handle), "describe a device");
    size_t memory = 0;
    check(cuDeviceTotalMem_v2(&memory, handle), "describe a device");
    const std::string chip = chipFor(static_cast<int>(ask(kCudaMajor) * 10 + ask(kCudaMinor)));
    return {.name = name.data(),
            .triple = "nvptx64-cuda",
            .chip = chip,
            .limits = {.groupItems = ask(kCudaGroupItems),
                       .groupSize = askAxes(kCudaGroupSizeX),
                       .groups = askAxes(kCudaGroupsX),
                       .sharedBytes = std::max(ask(kCudaSharedBytes), ask(kCudaOptInSharedBytes)),
                       .bufferBytes = memory},
            .lack = chip.empty() ? "compute capability 5.0" : ""};
  }

  void select(int device) const override {
    Handle context = nullptr;
    check(cuDevicePrimaryCtxRetain(&context, handleOf(device)), "open the device");
    check(cuCtxSetCurrent(context), "open the device");
  }

  /// The context ends unless another library, or another `Device`, has retained it too.
  void deselect(int device) const noexcept override {
    int handle = 0;
    cuCtxSetCurrent(nullptr);
    if (cuDeviceGet(&handle, device) == kSuccess) cuDevicePrimaryCtxRelease_v2(handle);
  }

  void checkAddress(Address address, int device) const override {
    int owner = 0;
    if (cuPointerGetAttribute(&owner, kCudaPointerDevice, address) != kSuccess)
      throw Failure(fmt::format("CUDA knows no memory at address {:#x}", address));
    if (owner != device)
      throw Failure(fmt::format("the memory is on cuda:{}, not on cuda:{}", owner, device));
  }

  Handle loadModule(const std::string& code) const override {
    std::string log(kLogBytes, '\0');
    std::array options = {kCudaErrorLog, kCudaErrorLogBytes};
    // A number stands in the place of a pointer.
    std::array<void*, 2> values = {log.data(), reinterpret_cast<void*>(log.size())};
    Handle module = nullptr;
    const Status status =
        cuModuleLoadDataEx(&module, code.c_str(), options.size(), options.data(), values.data());
    if (status == kSuccess) return module;
    log.resize(std::min(log.find('\0'), log.size()));
    log.resize(log.find_last_not_of('\n') + 1);
    throw Failure(
        fmt::format("CUDA cannot load the module: {}{}{}", causeOf(status), log.empty() ? "" : "\n", log));
  }

  void prepare(const Kernel& kernel, const Launch& launch) const override {
    // The driver makes room for the frames that its compiler could add up.
    if (launch.stackOrDefault() > askKernel(kernel.handle, kKernelLocalBytes))
      raiseStackLimit(launch.stackOrDefault(), cuCtxSetLimit);
    if (askKernel(kernel.handle, kKernelSharedBytes) + launch.dynamicShared > kSharedBytesWithoutOptIn) {
      check(
          cuFuncSetAttribute(kernel.handle, kCudaKernelDynamicShared, static_cast<int>(launch.dynamicShared)),
          "give the kernel its dynamic shared memory");
    }
  }
};

}  // namespace
}  // namespace vendor

std::shared_ptr<Driver> openCuda() { return std::make_shared<vendor::CudaDriver>(); }

}  // namespace kzig::runtime::drivers
