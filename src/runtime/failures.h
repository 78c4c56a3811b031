#pragma once

/// The failures that a program may want to tell from the others.

#include "support/failure.h"

namespace kzig::runtime {

class OutOfDeviceMemory : public Failure {
 public:
  using Failure::Failure;
};

/// Work was asked of a device that an earlier launch has lost.
class DeviceLost : public Failure {
 public:
  explicit DeviceLost(const Failure& cause) : Failure(cause) {}
};

/// Only the simulator or the emulator would do, and this library lacks them.
class NoGpu : public Failure {
 public:
  using Failure::Failure;
};

}  // namespace kzig::runtime
