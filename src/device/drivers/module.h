#pragma once

/// The steps of a launch that are the same for every driver.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "device/drivers/driver.h"

namespace kzig::device::drivers {

/// Global memory. A copy has finished when its call returns.
class Buffer : public DeviceMemory {
 public:
  /// `bytes` is not empty.
  virtual void readAt(uint64_t offset, std::span<char> bytes) const = 0;
  virtual void writeAt(uint64_t offset, std::span<const char> bytes) = 0;

  void read(std::span<char> bytes) const final;
  void write(std::span<const char> bytes);
};

/// A kernel's arguments as doc/abi.md lays them out. A slice is two of them.
struct ParameterBlock {
  struct Slot {
    size_t offset;
    size_t size;
    bool isAddress;
  };

  std::string bytes;
  std::vector<Slot> slots;

  void addValue(std::span<const char> value, uint64_t alignment);
  void addAddress(uint64_t address);
  void addLength(uint64_t length);
};

/// What a compiled kernel takes from its device.
struct KernelNeeds {
  /// Of its shared variables.
  uint64_t sharedBytes = 0;
  /// A kernel that needs many registers allows fewer items than its device does.
  uint64_t mostGroupItems = UINT64_MAX;
};

/// Checks the limits, copies the buffers in, has the subclass run the kernel, and copies them out.
class DriverModule : public LoadedModule {
 public:
  Outcome run(Launch& launch) final;
  std::unique_ptr<DeviceMemory> allocate(uint64_t size) override { return allocateBuffer(size); }
  bool canBeLost() const final { return true; }

 protected:
  explicit DriverModule(DeviceFacts device) : device_(std::move(device)) {}

  const DeviceFacts& device() const { return device_; }
  /// It holds zeros. Throws a `UserError` if the device has no room.
  std::unique_ptr<Buffer> allocateBuffer(uint64_t size);

 private:
  /// It holds zeros. `size` is a multiple of 16, and not 0.
  virtual std::unique_ptr<Buffer> makeBuffer(uint64_t size) = 0;
  virtual KernelNeeds needsOf(const std::string& kernel) = 0;
  /// Returns when the kernel has ended.
  virtual Outcome dispatch(const Launch& launch, const ParameterBlock& parameters) = 0;

  void checkLimits(const Launch& launch);
  void checkAtMost(uint64_t count, uint64_t limit, std::string_view what) const;

  DeviceFacts device_;
};

}  // namespace kzig::device::drivers
