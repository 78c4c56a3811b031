#pragma once

/// The host's side of a module's status block, through which kernels panic and print on any device.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "runtime/device.h"
#include "runtime/message.h"

namespace kzig::runtime {

struct Panic {
  std::string message;
  /// An index into the module's sites.
  uint32_t site = 0;
  Triple group = {};
  Triple item = {};

  /// The message, after the item that it came from.
  std::string text() const;
};

/// What the items of a launch said.
struct Messages {
  /// In order of group.
  std::string output = {};
  /// How many prints did not fit in the log.
  uint32_t dropped = 0;
  /// There may have been more than that.
  bool isDroppedInexact = false;
  /// The first, if there were several.
  std::optional<Panic> panic = {};
};

/// Listens to the launches of one module.
class Listener {
 public:
  static constexpr uint32_t kLogBytes = 16 << 20;

  /// All three must outlive it.
  Listener(Device& device, LoadedModule& module, const abi::ModuleInfo& info)
      : device_(device),
        module_(module),
        tables_{info.templates, info.errors},
        hasBlock_(info.hasStatusBlock) {}

  /// Call it before each launch.
  void listen();
  /// Call it after the launch, unless that has lost the device.
  Messages collect();
  /// Call this if it has, or if the driver has crashed. It reads only mapped memory.
  Messages salvage() const;

 private:
  void allocate();

  Device& device_;
  LoadedModule& module_;
  MessageTables tables_;
  bool hasBlock_;
  /// The mirror of the status block, and then the log. Between launches it holds zeros.
  std::unique_ptr<Buffer> memory_;
  /// Otherwise the module keeps it, and it is lost with the device.
  bool isMapped_ = false;
  /// Whether the module's block is known to be as `listen` left it.
  bool isListening_ = false;
};

}  // namespace kzig::runtime
