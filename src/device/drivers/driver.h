#pragma once

/// What differs between Vulkan, OpenCL, CUDA and HIP.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "device/device.h"

namespace kzig::device::drivers {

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
};

/// Failures are thrown as a `UserError`.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual std::vector<DeviceFacts> devices() const = 0;

  /// `module` has been optimised, and this is its last use. The driver must outlive the result.
  virtual std::unique_ptr<LoadedModule> load(size_t device, codegen::LlvmModule& module, const Target& target,
                                             std::span<const std::string> kernels) const = 0;
};

std::unique_ptr<Driver> openVulkan();
std::unique_ptr<Driver> openOpenCl();
std::unique_ptr<Driver> openCuda();
std::unique_ptr<Driver> openHip();

}  // namespace kzig::device::drivers
