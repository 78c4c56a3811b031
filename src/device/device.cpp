#include "device/device.h"

#include "device/drivers/catalog.h"
#include "device/sim/simulator.h"
#include "support/bug.h"

namespace kzig::device {

std::unique_ptr<Device> openDevice(std::string_view name, std::optional<uint32_t> waveSize) {
  if (name == "sim") return sim::makeSimulator(waveSize);
  if (waveSize) throw UserError("'--wave-size' is for the simulator; a real device has its own");
  return drivers::openByName(name);
}

}  // namespace kzig::device
