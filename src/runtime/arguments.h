#pragma once

/// From what a host passes to a kernel's block of parameters.

#include <memory>
#include <span>
#include <string>

#include "runtime/device.h"

namespace kzig::runtime {

/// What the host passes for one parameter: a range of a buffer, or else bytes.
struct Argument {
  std::shared_ptr<Buffer> buffer = {};
  uint64_t offset = 0;
  uint64_t size = 0;
  /// As the kernel holds them. For a pointer or slice that is optional or discarded, none stand for null.
  std::string_view bytes = {};
};

/// A launch of the kernel, which must outlive it. Throws a `Failure` that names the parameter that an
/// argument does not suit. The result takes over the memory of `spare`, so that a series of launches
/// allocates nothing.
Launch prepareLaunch(const abi::KernelInfo& kernel, const Grid& grid, std::span<const Argument> arguments,
                     Launch spare = {});

}  // namespace kzig::runtime
