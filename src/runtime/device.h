#pragma once

/// Where kernels run: what the simulator and each driver provide.
///
/// A device and all that it has made belong to the thread that opened it, and it must outlive them. `Queue`
/// lifts both rules.

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "abi/image.h"
#include "runtime/fault.h"
#include "runtime/grid.h"

namespace kzig::runtime {

/// Global memory. A copy has finished when its call returns.
class Buffer {
 public:
  explicit Buffer(uint64_t size) : size_(size) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  virtual ~Buffer() = default;

  uint64_t size() const { return size_; }
  /// As a kernel would hold it; 0 on a device without addresses. Any thread may ask.
  virtual uint64_t address() const = 0;

  /// These three throw a `Failure` for a range that the buffer does not hold.
  void checkRange(uint64_t offset, uint64_t length) const;
  void read(uint64_t offset, std::span<char> bytes) const;
  void write(uint64_t offset, std::span<const char> bytes);

 private:
  /// The range is in the buffer, and not empty.
  virtual void readAt(uint64_t offset, std::span<char> bytes) const = 0;
  virtual void writeAt(uint64_t offset, std::span<const char> bytes) = 0;

  uint64_t size_;
};

struct NamedBuffer {
  /// Of its parameter.
  std::string name;
  std::shared_ptr<Buffer> buffer;
  /// Where that parameter lies among the others.
  uint64_t slot = 0;
  /// The part of the buffer that was passed.
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// One run of a kernel, checked against its image. `prepareLaunch` makes it.
struct Launch {
  const abi::KernelInfo* kernel = nullptr;
  Grid grid = {};
  /// Bytes for each group, beyond the kernel's shared variables.
  uint32_t dynamicShared = 0;
  /// The size of each item's stack; none for the kernel's default.
  std::optional<uint32_t> stackBytes = {};
  /// The arguments, as doc/abi.md lays them out.
  std::string parameters = {};
  /// Those that the arguments point into.
  std::vector<NamedBuffer> buffers = {};
  /// If not null, a device that can tell counts here the groups that it has started.
  std::atomic<uint64_t>* startedGroups = nullptr;

  uint32_t stackOrDefault() const { return stackBytes.value_or(kernel->defaultStackBytes); }
};

struct Outcome {
  /// How long the kernel ran, without compiling or copying.
  double seconds = 0;
  /// What ended the launch early, if anything did.
  std::optional<Fault> fault = {};
  /// After such a fault, only a new process can use the device again.
  bool isDeviceLost = false;
  /// What the device's own `printf` wrote, as other compilers' modules call it.
  std::string output = {};
};

inline constexpr uint32_t kMostEnqueued = 256;

/// An image on a device. Its globals keep their values from one launch to the next.
class LoadedModule {
 public:
  virtual ~LoadedModule() = default;

  /// Runs a kernel to its end. Throws a `Failure` if the launch needs more than the device has.
  virtual Outcome run(const Launch& launch) = 0;
  /// The same without waiting, if the device can; else it does nothing and returns false. Until
  /// `Device::settle`, the device may only be asked to enqueue more, up to `kMostEnqueued` launches in all,
  /// and nothing of it may be freed.
  virtual bool enqueue(const Launch& /*launch*/) { return false; }

  /// These copy from and to the start of an exported global, and return false if the module lacks it. They
  /// throw a `Failure` if it is too small.
  virtual bool readGlobal(std::string_view name, std::span<char> bytes) = 0;
  virtual bool writeGlobal(std::string_view name, std::span<const char> bytes) = 0;

  /// Zeros for the log of a module that has no addresses, and so reaches no buffer but those that are bound.
  /// Null for any other. It is asked once, and must outlive the result.
  virtual std::unique_ptr<Buffer> allocateLog(uint64_t /*size*/) { return nullptr; }

  /// Throws a `Failure` if more bytes are wanted than the global has.
  static void checkGlobalSize(std::string_view name, uint64_t size, uint64_t wanted);
};

struct DeviceIdentity {
  /// As `--device` spells it before any `:N`, and then that number.
  std::string kind;
  uint32_t index = 0;
  /// The maker's name for it.
  std::string product = {};
};

class Device {
 public:
  explicit Device(DeviceIdentity identity) : identity_(std::move(identity)) {}
  virtual ~Device() = default;

  /// Any thread may ask.
  const DeviceIdentity& identity() const { return identity_; }

  /// The simulator takes an image's `simulatorCode`, and no fault can lose it. Any thread may ask.
  virtual bool isSimulator() const = 0;
  /// Whether another maker's library runs the kernels, which may crash the process through no fault of
  /// kzig's.
  virtual bool hasDriver() const { return false; }

  /// Completes the values of `-target` and `-mcpu`, which are empty if the user gave none. Any thread may
  /// ask.
  virtual void chooseTarget(std::string& triple, std::string& chip) const = 0;

  /// The buffer holds zeros. If there is no room, throws an `OutOfDeviceMemory` that calls it `what`, such as
  /// "a buffer".
  virtual std::unique_ptr<Buffer> allocate(uint64_t size, std::string_view what) = 0;
  /// The same in memory that the host can still read after a fault, if the device has any.
  virtual std::unique_ptr<Buffer> allocateMapped(uint64_t size) = 0;

  /// The image must outlive the result. Throws a `Failure` if the device cannot run it.
  virtual std::unique_ptr<LoadedModule> load(const abi::Image& image) = 0;

  /// Waits for the launches that were enqueued. The outcome is that of all of them together.
  virtual Outcome settle() { return {}; }

  // These two are for CUDA and HIP, where other libraries use the same device. The others throw a `Failure`.

  /// Memory that stays its owner's.
  virtual std::unique_ptr<Buffer> borrow(uint64_t address, uint64_t size);
  /// Waits for the work on one of the driver's streams.
  virtual void awaitStream(void* stream);

 private:
  [[noreturn]] void failToShare() const;

  DeviceIdentity identity_;
};

}  // namespace kzig::runtime
