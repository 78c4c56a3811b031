#include "device/device.h"

#include "device/drivers/catalog.h"
#include "device/sim/simulator.h"

namespace kzig::device {

std::unique_ptr<Device> openDevice(std::string_view name) {
  return name == "sim" ? sim::makeSimulator() : drivers::openByName(name);
}

}  // namespace kzig::device
