#pragma once

/// An image on a device, with the host's side of its panics and prints.

#include <memory>
#include <string>

#include "runtime/device.h"
#include "runtime/listener.h"

namespace kzig::runtime {

struct LaunchResult {
  Outcome outcome;
  Messages messages;

  bool hasFailed() const { return messages.panic || outcome.fault; }
};

class Module {
 public:
  /// Throws a `Failure` if the device cannot run the image.
  Module(Device& device, std::shared_ptr<const abi::Image> image);

  const abi::Image& image() const { return *image_; }
  LoadedModule& loaded() const { return *loaded_; }

  /// Runs a kernel of the image to its end. Throws a `Failure` if it cannot be started.
  LaunchResult run(const Launch& launch);

  /// As `LoadedModule::enqueue`. A module that can panic or print is never enqueued, since its status must be
  /// read before the next launch starts.
  bool enqueue(const Launch& launch);

  /// What the running kernel has said so far. It does not call the driver, which may have crashed.
  Messages salvage() const { return listener_.salvage(); }

  /// Why a launch has failed, at its source line.
  Failure explain(const LaunchResult& result) const;

 private:
  void checkStack(const abi::KernelInfo& kernel, uint32_t bytes) const;

  std::shared_ptr<const abi::Image> image_;
  std::unique_ptr<LoadedModule> loaded_;
  Listener listener_;
};

}  // namespace kzig::runtime
