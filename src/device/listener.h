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
  /// The first, if there were several.
  std::optional<Panic> panic = {};
};

/// Listens to the module's next launch.
class Listener {
 public:
  static constexpr uint32_t kLogBytes = 16 << 20;

  explicit Listener(LoadedModule& module);

  /// Call it after the launch, however that ended.
  Heard collect(const MessageTables& tables) const;

 private:
  LoadedModule& module_;
  std::unique_ptr<DeviceMemory> log_;
};

}  // namespace kzig::device
