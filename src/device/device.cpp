#include "device/device.h"

#include <fmt/core.h>

#include "device/sim/simulator.h"
#include "support/bug.h"

namespace kzig::device {

std::unique_ptr<Device> openDevice(std::string_view name) {
  if (name == "sim") return sim::makeSimulator();
  const std::string_view driver = name.substr(0, name.find(':'));
  if (driver == "cuda" || driver == "hip" || driver == "vulkan" || driver == "opencl") {
    throw UserError(fmt::format("running on a {} device is not implemented yet; use '--device sim'", driver));
  }
  throw UserError(fmt::format("unknown device '{}'; use '--device sim'", name));
}

}  // namespace kzig::device
