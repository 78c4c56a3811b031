#pragma once

/// Where kernels run.

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "device/array.h"
#include "device/grid.h"

namespace kzig::codegen {
class LlvmModule;
}

namespace kzig::device {

/// What the host passes for one parameter.
struct Argument {
  enum class Kind : uint8_t {
    value,
    /// The address of a copy of the content in the device's memory.
    pointer,
    /// That address, and then the length.
    slice,
  };

  std::string name = {};
  Kind kind = Kind::value;
  Array content = {};
  /// Of a value, among the other arguments.
  uint64_t alignment = 1;
  uint64_t length = 0;
  /// The address is null, and there is no content.
  bool isNull = false;
  /// A launch that succeeds replaces the content with what the kernel left there.
  bool isWritable = false;
};

struct Launch {
  std::string kernel;
  Grid grid;
  /// Bytes for each group, beyond the kernel's shared variables.
  uint32_t dynamicShared = 0;
  /// The size of each item's stack.
  uint32_t stackBytes = 0;
  std::vector<Argument> arguments = {};
  /// If not null, a device that can tell counts here the groups that it has started.
  std::atomic<uint64_t>* startedGroups = nullptr;
};

/// Lines and columns count from 1. The path is empty if the place is not known.
struct SourcePlace {
  std::string path = {};
  uint32_t line = 0;
  uint32_t column = 0;
  /// The call that this code was inlined at, if any.
  std::shared_ptr<const SourcePlace> caller = {};
};

/// Something wrong with a kernel, found when it was loaded or while it ran.
struct Fault {
  std::string message;
  SourcePlace place = {};
  std::vector<Fault> notes;
};

/// The device cannot run what the source asks for.
class Unsupported : public std::runtime_error {
 public:
  explicit Unsupported(Fault cause) : std::runtime_error(cause.message), fault(std::move(cause)) {}

  Fault fault;
};

struct Outcome {
  /// How long the kernel ran, without compiling or copying.
  double seconds = 0;
  /// What ended the launch early, if anything did.
  std::optional<Fault> fault = {};
  /// After such a fault, only a new process can use the device again.
  bool isDeviceLost = false;
};

/// Global memory that is no argument of a kernel.
class DeviceMemory {
 public:
  virtual ~DeviceMemory() = default;

  /// As a kernel would hold it.
  virtual uint64_t address() const = 0;
  /// Copies from the start.
  virtual void read(std::span<char> bytes) const = 0;
};

/// A module on a device. Its globals keep their values from one launch to the next.
class LoadedModule {
 public:
  virtual ~LoadedModule() = default;

  /// Runs a kernel to its end. Throws a `UserError` if the launch needs more than the device has.
  virtual Outcome run(Launch& launch) = 0;

  /// The memory holds zeros, and the host can still read it after a fault.
  virtual std::unique_ptr<DeviceMemory> allocate(uint64_t size) = 0;

  /// Whether a fault, or a crash of the driver, can put the module's globals out of reach.
  virtual bool canBeLost() const { return false; }

  /// These copy from and to the start of an exported global, and return false if the module lacks it.
  virtual bool readGlobal(std::string_view name, std::span<char> bytes) = 0;
  virtual bool writeGlobal(std::string_view name, std::span<const char> bytes) = 0;
};

class Device {
 public:
  virtual ~Device() = default;

  /// Completes the values of `-target` and `-mcpu`, which are empty if the user gave none.
  virtual void chooseTarget(std::string& triple, std::string& chip) const = 0;

  /// Optimises the module, and readies these kernels of it. This must be the module's last use.
  /// The device must outlive the result. Throws `Unsupported`.
  virtual std::unique_ptr<LoadedModule> load(codegen::LlvmModule& module, const Target& target,
                                             OptimizeMode mode, std::span<const std::string> kernels) = 0;
};

/// `name` is as `--device` spells it. Throws a `UserError` if there is no such device.
/// Only the simulator takes a `waveSize`.
std::unique_ptr<Device> openDevice(std::string_view name, std::optional<uint32_t> waveSize);

}  // namespace kzig::device
