#pragma once

/// What Vulkan, OpenCL, WebGPU, CUDA and HIP have in common.

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/device.h"

namespace kzig::runtime::drivers {

/// The most that one launch may ask for.
struct Limits {
  uint32_t groupItems = 0;
  Triple groupSize = {};
  Triple groups = {};
  uint64_t sharedBytes = 0;
  /// Of all arguments together. Where the driver states no limit, it refuses the module itself.
  uint64_t parameterBytes = UINT64_MAX;
  uint64_t bufferBytes = 0;
};

struct DeviceFacts {
  /// The maker's name for it.
  std::string name;
  /// As `-target` and `-mcpu` spell them. SPIR-V has no chip.
  std::string triple;
  std::string chip = {};
  Limits limits = {};
  /// Something that every launch needs and the device lacks; empty if there is nothing.
  std::string lack = {};
  /// False for a driver that runs kernels on the CPU.
  bool isGpu = true;

  /// Throws a `Failure` that says that there are too many of `what`.
  void checkAtMost(uint64_t count, uint64_t limit, std::string_view what) const;
};

class Driver : public std::enable_shared_from_this<Driver> {
 public:
  virtual ~Driver() = default;

  virtual std::vector<DeviceFacts> devices() const = 0;
  /// The device keeps its driver.
  virtual std::unique_ptr<Device> open(DeviceIdentity identity) const = 0;
};

std::shared_ptr<Driver> openVulkan();
std::shared_ptr<Driver> openOpenCl();
std::shared_ptr<Driver> openWebGpu();
std::shared_ptr<Driver> openCuda();
std::shared_ptr<Driver> openHip();

/// The memory that a buffer takes, since a kernel may reach its last bytes through a wider access.
uint64_t paddedSize(uint64_t size);

/// Checks what it is asked for against the facts, and has the subclass do it.
class DriverDevice : public Device {
 public:
  bool isSimulator() const final { return false; }
  bool hasDriver() const final { return true; }
  void chooseTarget(std::string& triple, std::string& chip) const final;
  std::unique_ptr<Buffer> allocate(uint64_t size, std::string_view what) final;
  std::unique_ptr<LoadedModule> load(const abi::Image& image) final;

  const DeviceFacts& facts() const { return facts_; }

 protected:
  DriverDevice(const Driver& driver, DeviceIdentity identity, DeviceFacts facts)
      : Device(std::move(identity)), owner_(driver.shared_from_this()), facts_(std::move(facts)) {}

 private:
  /// It holds zeros, up to its `paddedSize`.
  virtual std::unique_ptr<Buffer> makeBuffer(uint64_t size) = 0;
  virtual std::unique_ptr<LoadedModule> makeModule(const abi::Image& image) = 0;

  void checkTriple(std::string_view triple) const;

  std::shared_ptr<const Driver> owner_;
  DeviceFacts facts_;
};

/// What a compiled kernel takes from its device.
struct KernelNeeds {
  /// Of its shared variables.
  uint64_t sharedBytes = 0;
  /// A kernel that needs many registers allows fewer items than its device does.
  uint64_t mostGroupItems = UINT64_MAX;
};

/// Checks a launch against the limits, and has the subclass run it.
class DriverModule : public LoadedModule {
 public:
  Outcome run(const Launch& launch) final;
  bool enqueue(const Launch& launch) final;

 protected:
  explicit DriverModule(DriverDevice& owner) : owner_(owner) {}

  const DeviceFacts& device() const { return owner_.facts(); }
  Outcome settle() const { return owner_.settle(); }

 private:
  virtual KernelNeeds needsOf(const abi::KernelInfo& kernel) = 0;
  /// Hands the launch to the driver, for the device's `settle` to wait for.
  virtual void start(const Launch& launch) = 0;
  /// Whether `complete` has more to do than to wait.
  virtual bool needsCompletion() const { return false; }
  /// Waits for the launch that was just started.
  virtual Outcome complete() { return settle(); }

  void checkLimits(const Launch& launch);

  DriverDevice& owner_;
  std::map<const abi::KernelInfo*, KernelNeeds> needs_;
};

}  // namespace kzig::runtime::drivers
