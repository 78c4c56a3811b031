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

/// Prints like a compile error, with the source line if that is known.
void reportFault(const Compilation& compilation, const device::Fault& fault);

// These two do so and throw `ErrorsReported`.

[[noreturn]] void failWithFault(const Compilation& compilation, const device::Fault& fault);
[[noreturn]] void failWithPanic(const Compilation& compilation, const device::Panic& panic,
                                std::span<const syntax::Location> sites);

}  // namespace kzig::driver
