#pragma once

#include "device/device.h"
#include "driver/compile.h"

namespace kzig::driver {

/// Prints a kernel's fault like a compile error, with its source line if that is known.
void reportFault(const Compilation& compilation, const device::Fault& fault);

}  // namespace kzig::driver
