#include "runtime/drivers/vendor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "support/failure.h"

namespace kzig::runtime::drivers::vendor {
namespace {

using Owned = std::unique_ptr<void, Status (*)(Handle)>;

std::string_view productOf(Vendor vendor) { return vendor == Vendor::cuda ? "CUDA" : "HIP"; }

void* keyOf(uintptr_t number) { return reinterpret_cast<void*>(number); }

class VendorBuffer final : public Buffer {
 public:
  VendorBuffer(const VendorDriver& driver, uint64_t size) : Buffer(size), driver_(driver) {
    driver.check(driver.api.allocate(&address_, paddedSize(size)), "allocate a buffer");
  }
  ~VendorBuffer() override { driver_.api.free(address_); }

  uint64_t address() const override { return address_; }

 private:
  void readAt(uint64_t offset, std::span<char> bytes) const override {
    driver_.check(driver_.api.copyOut(bytes.data(), address_ + offset, bytes.size()), "copy a buffer");
  }
  void writeAt(uint64_t offset, std::span<const char> bytes) override {
    driver_.check(driver_.api.copyIn(address_ + offset, bytes.data(), bytes.size()), "copy a buffer");
  }

  const VendorDriver& driver_;
  Address address_ = 0;
};

/// Memory of the host that kernels can reach. Reading it takes no call, so it outlasts a fault.
class MappedMemory final : public Buffer {
 public:
  MappedMemory(const VendorDriver& driver, uint64_t size)
      : Buffer(size), bytes_(nullptr, driver.api.freeOnHost) {
    const unsigned flags = driver.api.vendor == Vendor::hip ? kMapped | kHipCoherent : kMapped;
    void* bytes = nullptr;
    driver.check(driver.api.allocateOnHost(&bytes, size, flags), "allocate host memory");
    bytes_.reset(bytes);
    std::memset(bytes, 0, size);
    driver.check(driver.api.addressOnDevice(&address_, bytes, 0), "map host memory");
  }

  uint64_t address() const override { return address_; }

 private:
  void readAt(uint64_t offset, std::span<char> bytes) const override {
    std::copy_n(static_cast<const char*>(bytes_.get()) + offset, bytes.size(), bytes.data());
  }
  void writeAt(uint64_t offset, std::span<const char> bytes) override {
    std::ranges::copy(bytes, static_cast<char*>(bytes_.get()) + offset);
  }

  Owned bytes_;
  Address address_ = 0;
};

/// Everything goes to the default stream, so it happens in order.
class VendorModule final : public DriverModule {
 public:
  VendorModule(const DriverDevice& owner, const VendorDriver& driver, const std::string& code)
      : DriverModule(owner),
        driver_(driver),
        api_(driver.api),
        code_(code),
        module_(driver.loadModule(code), api_.unloadModule) {}

  bool readGlobal(std::string_view name, std::span<char> bytes) override {
    const std::optional<Address> address = findGlobal(name, bytes.size());
    if (address) driver_.check(api_.copyOut(bytes.data(), *address, bytes.size()), "copy a global");
    return address.has_value();
  }

  bool writeGlobal(std::string_view name, std::span<const char> bytes) override {
    const std::optional<Address> address = findGlobal(name, bytes.size());
    if (address) driver_.check(api_.copyIn(*address, bytes.data(), bytes.size()), "copy a global");
    return address.has_value();
  }

 private:
  std::optional<Address> findGlobal(std::string_view name, size_t wanted) const {
    Address address = 0;
    size_t size = 0;
    const Status status = api_.findGlobal(&address, &size, module_.get(), std::string(name).c_str());
    if (status == kNotFound) return std::nullopt;
    driver_.check(status, fmt::format("find global '{}'", name));
    checkGlobalSize(name, size, wanted);
    return address;
  }

  Handle findKernel(const std::string& name) const {
    Handle kernel = nullptr;
    if (const Status status = api_.findKernel(&kernel, module_.get(), name.c_str()); status != kSuccess)
      driver_.check(status, fmt::format("find kernel '{}'", name));
    return kernel;
  }

  KernelNeeds needsOf(const abi::KernelInfo& described) override {
    Handle kernel = findKernel(described.name);
    return {driver_.askKernel(kernel, kKernelSharedBytes), driver_.askKernel(kernel, kKernelGroupItems)};
  }

  Owned makeEvent() const {
    Handle event = nullptr;
    driver_.check(api_.makeEvent(&event, 0), "make a timer");
    return {event, api_.destroyEvent};
  }

  Outcome dispatch(const Launch& launch) override {
    Handle kernel = findKernel(launch.kernel->name);
    driver_.prepare({launch.kernel->name, kernel, code_}, launch);
    std::string block = launch.parameters;
    size_t size = block.size();
    std::array<void*, 5> extra = {keyOf(kParametersKey), block.data(), keyOf(kParameterBytesKey), &size,
                                  keyOf(api_.vendor == Vendor::cuda ? kCudaEndKey : kHipEndKey)};
    const auto& [groups, groupSize] = launch.grid;
    const Owned start = makeEvent();
    const Owned end = makeEvent();
    driver_.check(api_.recordEvent(start.get(), nullptr), "start the timer");
    const Status started =
        api_.launch(kernel, groups[0], groups[1], groups[2], groupSize[0], groupSize[1], groupSize[2],
                    launch.dynamicShared, nullptr, nullptr, block.empty() ? nullptr : extra.data());
    // Any of the three calls may be the first to hear of a fault. Unlike a refusal, a fault fails later calls
    // too.
    Status status = api_.recordEvent(end.get(), nullptr);
    if (status == kSuccess) status = api_.awaitEvent(end.get());
    if (status != kSuccess) {
      return {
          .fault = Fault{fmt::format("the kernel failed on {}: {}", device().name, driver_.causeOf(status))},
          .isDeviceLost = true};
    }
    driver_.check(started, "start the kernel");
    float milliseconds = 0;
    driver_.check(api_.millisecondsBetween(&milliseconds, start.get(), end.get()), "read the timer");
    return {milliseconds / 1000.0};
  }

  const VendorDriver& driver_;
  const Api& api_;
  const std::string& code_;
  Owned module_;
};

class VendorDevice final : public DriverDevice {
 public:
  VendorDevice(const VendorDriver& driver, DeviceFacts described)
      : DriverDevice(driver, std::move(described)), driver_(driver) {}

  std::unique_ptr<Buffer> allocateMapped(uint64_t size) override {
    return std::make_unique<MappedMemory>(driver_, size);
  }

 private:
  std::unique_ptr<Buffer> makeBuffer(uint64_t size) override {
    auto buffer = std::make_unique<VendorBuffer>(driver_, size);
    driver_.check(driver_.api.fill(buffer->address(), 0, paddedSize(size)), "clear a buffer");
    return buffer;
  }

  std::unique_ptr<LoadedModule> makeModule(const abi::Image& image) override {
    return std::make_unique<VendorModule>(*this, driver_, image.code);
  }

  const VendorDriver& driver_;
};

}  // namespace

VendorDriver::VendorDriver(Vendor vendor, std::initializer_list<const char*> files)
    : api{vendor, Library(productOf(vendor), files)} {}

std::vector<DeviceFacts> VendorDriver::devices() const {
  int count = 0;
  Status status = api.init(0);
  if (status == kSuccess) status = api.countDevices(&count);
  if (status == kNoDevice) return {};
  check(status, "start");
  std::vector<DeviceFacts> all;
  for (int device = 0; device < count; ++device) all.push_back(describe(device));
  return all;
}

std::unique_ptr<Device> VendorDriver::open(size_t index) const {
  const auto ordinal = static_cast<int>(index);
  select(ordinal);
  return std::make_unique<VendorDevice>(*this, describe(ordinal));
}

uint32_t VendorDriver::askKernel(Handle kernel, int attribute) const {
  int answer = 0;
  check(api.askKernel(&answer, attribute, kernel), "describe the kernel");
  return answer;
}

void VendorDriver::raiseStackLimit(uint32_t bytes, SetLimit* setLimit) const {
  const auto isEnough = [&] {
    size_t limit = 0;
    return api.askLimit(&limit, kStackLimit) == kSuccess && limit >= bytes;
  };
  if (isEnough()) return;
  if (setLimit == nullptr) refuseStack(bytes, "this release has no call for it");
  if (const Status status = setLimit(kStackLimit, bytes); status != kSuccess)
    refuseStack(bytes, causeOf(status));
  // A driver is free to clamp the value.
  if (!isEnough()) refuseStack(bytes, "it gives less");
}

void VendorDriver::refuseStack(uint32_t bytes, std::string_view cause) const {
  throw Failure(fmt::format("{} cannot give each item a stack of {} bytes: {}; '--stack' sets the size",
                            productOf(api.vendor), bytes, cause));
}

std::string VendorDriver::causeOf(Status status) const {
  const char* name = nameOf(status);
  return name != nullptr ? name : fmt::format("error {}", status);
}

void VendorDriver::check(Status status, std::string_view action) const {
  if (status == kSuccess) return;
  throw Failure(fmt::format("{} cannot {}: {}", productOf(api.vendor), action, causeOf(status)));
}

}  // namespace kzig::runtime::drivers::vendor
