#pragma once

/// The devices that a driver runs, by the names that `--device` gives them.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device/device.h"

namespace kzig::device::drivers {

/// `name` is a driver's, then `:N` for any but its first usable device. Throws a `UserError`.
std::unique_ptr<Device> openByName(std::string_view name);

/// The simulator's name and each driver's.
std::vector<std::string_view> deviceNames();

/// A table of every device, which also says why a driver or device cannot be used.
std::string listDevices();

}  // namespace kzig::device::drivers
