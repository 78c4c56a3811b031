#include "runtime/drivers/vendor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/failures.h"

namespace kzig::runtime::drivers::vendor {
namespace {

using Owned = std::unique_ptr<void, Status (*)(Handle)>;

std::string_view productOf(Vendor vendor) { return vendor == Vendor::cuda ? "CUDA" : "HIP"; }

void* keyOf(uintptr_t number) { return reinterpret_cast<void*>(number); }

/// Memory of the device, whoever owns it.
class VendorBuffer : public Buffer {
 public:
  VendorBuffer(const VendorDriver& driver, Address address, uint64_t size)
      : Buffer(size), driver_(driver), address_(address) {}

  uint64_t address() const override { return address_; }

 private:
  void readAt(uint64_t offset, std::span<char> bytes) const override {
    driver_.check(driver_.api.copyOut(bytes.data(), address_ + offset, bytes.size()), "copy a buffer");
  }
  void writeAt(uint64_t offset, std::span<const char> bytes) override {
    driver_.check(driver_.api.copyIn(address_ + offset, bytes.data(), bytes.size()), "copy a buffer");
  }

  const VendorDriver& driver_;
  Address address_;
};

class OwnBuffer final : public VendorBuffer {
 public:
  OwnBuffer(const VendorDriver& driver, uint64_t size)
      : VendorBuffer(driver, allocate(driver, size), size), api_(driver.api) {}
  ~OwnBuffer() override { api_.free(address()); }

 private:
  static Address allocate(const VendorDriver& driver, uint64_t size) {
    Address address = 0;
    driver.check(driver.api.allocate(&address, paddedSize(size)), "allocate a buffer");
    return address;
  }

  const Api& api_;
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

/// The launches that the driver has been given, each between two events. Everything goes to the default
/// stream, so it happens in order.
class Stream {
 public:
  Stream(const VendorDriver& driver, const DeviceFacts& device)
      : driver_(driver), api_(driver.api), device_(device) {}

  /// `launch` calls the driver, and gives its status.
  template <typename Call>
  void start(const Call& launch) {
    if (timers_.size() == started_) timers_.push_back({makeEvent(), makeEvent()});
    const Timer& timer = timers_[started_];
    note(api_.recordEvent(timer.start.get(), nullptr));
    const Status status = launch();
    note(api_.recordEvent(timer.end.get(), nullptr));
    if (status == kSuccess) {
      ++started_;
      return;
    }
    // Any call may be the first to hear of a fault. Unlike a refusal, a fault fails later calls too.
    note(api_.awaitEvent(timer.end.get()));
    if (status_ == kSuccess) driver_.check(status, "start the kernel");
  }

  Outcome settle() {
    const std::span timers = std::span(timers_).first(std::exchange(started_, 0));
    if (!timers.empty()) note(api_.awaitEvent(timers.back().end.get()));
    if (status_ != kSuccess) {
      return {
          .fault = Fault{fmt::format("the kernel failed on {}: {}", device_.name, driver_.causeOf(status_))},
          .isDeviceLost = true};
    }
    Outcome outcome;
    for (const auto& [start, end] : timers) {
      float milliseconds = 0;
      driver_.check(api_.millisecondsBetween(&milliseconds, start.get(), end.get()), "read the timer");
      outcome.seconds += milliseconds / 1000.0;
    }
    return outcome;
  }

 private:
  struct Timer {
    Owned start;
    Owned end;
  };

  void note(Status status) {
    if (status_ == kSuccess) status_ = status;
  }

  Owned makeEvent() const {
    Handle event = nullptr;
    driver_.check(api_.makeEvent(&event, 0), "make a timer");
    return {event, api_.destroyEvent};
  }

  const VendorDriver& driver_;
  const Api& api_;
  const DeviceFacts& device_;
  /// They are used again; the first `started_` are in use.
  std::vector<Timer> timers_;
  size_t started_ = 0;
  /// The first fault.
  Status status_ = kSuccess;
};

class VendorModule final : public DriverModule {
 public:
  VendorModule(DriverDevice& owner, const VendorDriver& driver, Stream& stream, const std::string& code)
      : DriverModule(owner),
        driver_(driver),
        api_(driver.api),
        stream_(stream),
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

  void start(const Launch& launch) override {
    Handle kernel = findKernel(launch.kernel->name);
    driver_.prepare({launch.kernel->name, kernel, code_}, launch);
    std::string block = launch.parameters;
    size_t size = block.size();
    std::array<void*, 5> extra = {keyOf(kParametersKey), block.data(), keyOf(kParameterBytesKey), &size,
                                  keyOf(api_.vendor == Vendor::cuda ? kCudaEndKey : kHipEndKey)};
    const Triple& groups = launch.grid.groups;
    const Triple& groupSize = launch.grid.groupSize;
    stream_.start([&] {
      return api_.launch(kernel, groups[0], groups[1], groups[2], groupSize[0], groupSize[1], groupSize[2],
                         launch.dynamicShared, nullptr, nullptr, block.empty() ? nullptr : extra.data());
    });
  }

  const VendorDriver& driver_;
  const Api& api_;
  Stream& stream_;
  const std::string& code_;
  Owned module_;
};

/// Keeps a device selected for as long as it lives.
class Selection {
 public:
  Selection(const VendorDriver& driver, int device) : driver_(driver), device_(device) {
    driver.select(device);
  }
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;
  ~Selection() { driver_.deselect(device_); }

  int device() const { return device_; }

 private:
  const VendorDriver& driver_;
  int device_;
};

class VendorDevice final : public DriverDevice {
 public:
  VendorDevice(const VendorDriver& driver, const DeviceIdentity& identity, DeviceFacts described)
      : DriverDevice(driver, identity, std::move(described)),
        driver_(driver),
        selection_(driver, static_cast<int>(identity.index)),
        stream_(driver, facts()) {}

  Outcome settle() override { return stream_.settle(); }

  std::unique_ptr<Buffer> borrow(uint64_t address, uint64_t size) override {
    // Libraries give an empty array any address.
    if (size != 0) driver_.checkAddress(address, selection_.device());
    return std::make_unique<VendorBuffer>(driver_, address, size);
  }

  void awaitStream(void* stream) override {
    driver_.check(driver_.api.awaitStream(stream), "wait for a stream");
  }

  std::unique_ptr<Buffer> allocateMapped(uint64_t size) override {
    return std::make_unique<MappedMemory>(driver_, size);
  }

 private:
  std::unique_ptr<Buffer> makeBuffer(uint64_t size) override {
    auto buffer = std::make_unique<OwnBuffer>(driver_, size);
    driver_.check(driver_.api.fill(buffer->address(), 0, paddedSize(size)), "clear a buffer");
    return buffer;
  }

  std::unique_ptr<LoadedModule> makeModule(const abi::Image& image) override {
    return std::make_unique<VendorModule>(*this, driver_, stream_, image.code);
  }

  const VendorDriver& driver_;
  Selection selection_;
  Stream stream_;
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

std::unique_ptr<Device> VendorDriver::open(DeviceIdentity identity) const {
  return std::make_unique<VendorDevice>(*this, identity, describe(static_cast<int>(identity.index)));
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
  const std::string message = fmt::format("{} cannot {}: {}", productOf(api.vendor), action, causeOf(status));
  if (status == kOutOfMemory) throw OutOfDeviceMemory(message);
  throw Failure(message);
}

}  // namespace kzig::runtime::drivers::vendor
