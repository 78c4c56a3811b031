#pragma once

/// What a running kernel has to say, and what went wrong with it.

#include <span>

#include "device/device.h"
#include "device/listener.h"
#include "driver/compile.h"
#include "syntax/location.h"

namespace kzig::driver {

/// Writes the prints to standard output, and warns of any that were dropped.
void showPrints(const device::Heard& heard);

/// These two print like a compile error, with the source line if that is known.
void reportFault(const Compilation& compilation, const device::Fault& fault);
void reportPanic(const Compilation& compilation, const device::Panic& panic,
                 std::span<const syntax::Location> sites);

/// Reports it, and throws `ErrorsReported`.
[[noreturn]] void failWithFault(const Compilation& compilation, const device::Fault& fault);

}  // namespace kzig::driver
