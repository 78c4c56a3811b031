#pragma once

/// The devices that a driver runs, by the names that `--device` gives them.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device.h"

namespace kzig::runtime::drivers {

/// `name` is a driver's, then `:N` for any but its first usable device. Throws a `Failure`.
std::unique_ptr<Device> openByName(std::string_view name);

/// The value of `KZIG_DEVICE`, which names the device where a program or a command does not.
std::optional<std::string> deviceFromEnvironment();

/// The first usable GPU, in the order of `deviceNames`. Null if there is none; WebGPU and a driver on the CPU
/// do not count.
std::unique_ptr<Device> openFirstGpu();

/// Those of kzig's own two devices, and each driver's.
std::vector<std::string_view> deviceNames();

/// A table of every device, which also says why a driver or device cannot be used.
std::string listDevices();

}  // namespace kzig::runtime::drivers
