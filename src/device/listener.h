#pragma once

/// The host's side of a module's status block, through which kernels panic and print on any device.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "device/device.h"
#include "device/message.h"

namespace kzig::device {

struct Panic {
  std::string message;
  /// An index into the module's sites.
  uint32_t site = 0;
  Triple group = {};
  Triple item = {};
};

/// What the items of a launch said.
struct Heard {
  /// In order of group.
  std::string output = {};
  /// How many prints did not fit in the log.
  uint32_t dropped = 0;
  /// There may have been more than that.
  bool isDroppedInexact = false;
  /// The first, if there were several.
  std::optional<Panic> panic = {};
};

/// Listens to the launches of one module, which must outlive it.
class Listener {
 public:
  static constexpr uint32_t kLogBytes = 16 << 20;

  /// Call it before each launch.
  void listen(LoadedModule& module);
  /// Call it after the launch, unless that has lost the device.
  Heard collect(LoadedModule& module, const MessageTables& tables);
  /// Call this if it has, or if the driver has crashed. It reads only the memory from `allocate`.
  Heard salvage(const MessageTables& tables) const;

 private:
  /// The mirror of the status block, and then the log. It holds zeros, so it is not used again once a kernel
  /// has written to it.
  std::unique_ptr<DeviceMemory> memory_;
};

}  // namespace kzig::device
