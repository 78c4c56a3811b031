// AMD's devices. The driver takes a linked code object, made for exactly its chip.

#include <fmt/core.h>

#include <algorithm>

#include "abi/code_object.h"
#include "runtime/drivers/vendor.h"

namespace kzig::runtime::drivers {
namespace vendor {
namespace {

/// As `hipRuntimeGetVersion` counts. ROCm 6 is known to cut a dynamic stack down to `kClampedStackBytes`, and
/// to launch the kernel all the same.
constexpr int kRocm7 = 70'000'000;
constexpr uint32_t kClampedStackBytes = 16 << 10;

Triple tripleOf(const std::array<int, 3>& axes) {
  return {static_cast<uint32_t>(axes[0]), static_cast<uint32_t>(axes[1]), static_cast<uint32_t>(axes[2])};
}

class HipDriver final : public VendorDriver {
 public:
  HipDriver()
      : VendorDriver(Vendor::hip,
                     {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"}) {}

  KZIG_HIP_FUNCTIONS(KZIG_OWN_ENTRY)

 private:
  const char* nameOf(Status status) const override { return hipGetErrorName(status); }

  DeviceFacts describe(int device) const override {
    HipProperties properties = {};
    check(hipGetDeviceProperties(&properties, device), "describe a device");
    // Such as `gfx90a:sramecc+:xnack-`. Code that names neither setting runs with any.
    const std::string architecture = properties.gcnArchName.data();
    return {.name = properties.name.data(),
            .triple = "amdgcn-amdhsa",
            .chip = architecture.substr(0, architecture.find(':')),
            .limits = {.groupItems = static_cast<uint32_t>(properties.maxThreadsPerBlock),
                       .groupSize = tripleOf(properties.maxThreadsDim),
                       .groups = tripleOf(properties.maxGridSize),
                       .sharedBytes = properties.sharedMemPerBlock,
                       .bufferBytes = properties.totalGlobalMem}};
  }

  void select(int device) const override { check(hipSetDevice(device), "open the device"); }

  Handle loadModule(const std::string& code) const override {
    Handle module = nullptr;
    check(hipModuleLoadData(&module, code.data()), "load the module");
    return module;
  }

  /// All of a chip's shared memory is there without asking.
  void prepare(const Kernel& kernel, const Launch& launch) const override {
    const abi::KernelDescriptor descriptor = abi::CodeObject(kernel.code).descriptorOf(kernel.name);
    if (!descriptor.hasDynamicStack()) return;
    const uint32_t bytes = std::max(descriptor.fixedStackBytes, launch.stackOrDefault());
    int version = 0;
    check(hipRuntimeGetVersion(&version), "tell its version");
    if (version < kRocm7 && bytes > kClampedStackBytes) {
      refuseStack(
          bytes,
          fmt::format("before ROCm 7, a kernel that recurses or calls through a pointer gets at most {}",
                      kClampedStackBytes));
    }
    constexpr const char* kSetLimit = "hipDeviceSetLimit";
    if (bytes > descriptor.fixedStackBytes) {
      raiseStackLimit(bytes, api.library.has(kSetLimit) ? api.library.find<SetLimit>(kSetLimit) : nullptr);
    }
  }
};

}  // namespace
}  // namespace vendor

std::shared_ptr<Driver> openHip() { return std::make_shared<vendor::HipDriver>(); }

}  // namespace kzig::runtime::drivers
