#pragma once

/// The devices that a driver runs, by the names that `--device` gives them.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device.h"

namespace kzig::runtime::drivers {

/// `name` is a driver's, then `:N` for any but its first usable device. Throws a `Failure`.
std::unique_ptr<Device> openByName(std::string_view name);

/// Those of kzig's own two devices, and each driver's.
std::vector<std::string_view> deviceNames();

/// A table of every device, which also says why a driver or device cannot be used.
std::string listDevices();

}  // namespace kzig::runtime::drivers
