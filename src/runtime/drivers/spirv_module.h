#pragma once

/// What Vulkan and OpenCL share.

#include <set>
#include <string>
#include <string_view>

#include "runtime/drivers/driver.h"
#include "runtime/globals_block.h"

namespace kzig::runtime::drivers {

/// The optional things that a device has, named as in an `abi::Requirement`.
using Offers = std::set<std::string, std::less<>>;

/// Memory of the device that the host reads and writes directly, and so can still read after a fault.
class MappedBuffer : public Buffer {
 public:
  using Buffer::Buffer;

 private:
  virtual char* start() const = 0;

  void readAt(uint64_t offset, std::span<char> bytes) const final;
  void writeAt(uint64_t offset, std::span<const char> bytes) final;
};

/// Keeps the module's globals in one buffer.
class SpirvModule : public DriverModule {
 public:
  bool readGlobal(std::string_view name, std::span<char> bytes) final;
  bool writeGlobal(std::string_view name, std::span<const char> bytes) final;

 protected:
  /// Throws a `Failure` if the module needs what is not offered.
  SpirvModule(DriverDevice& owner, const abi::Image& image, const Offers& offers);

  const abi::ModuleInfo& info() const { return info_; }
  std::span<const uint32_t> words() const { return words_; }
  /// Null if the module has no mutable globals.
  Buffer* globals() const { return globals_.buffer().get(); }

 private:
  /// As `start`.
  virtual void dispatch(const Launch& launch) = 0;
  /// Whether `globals()` is only a copy, which `fetchGlobals` must bring up to date after each launch.
  virtual bool copiesGlobals() const { return false; }
  virtual void fetchGlobals() {}

  void start(const Launch& launch) final;
  bool needsCompletion() const final;
  Outcome complete() final;

  const abi::ModuleInfo& info_;
  std::vector<uint32_t> words_;
  GlobalsBlock globals_;
  bool isDeviceLost_ = false;
};

}  // namespace kzig::runtime::drivers
