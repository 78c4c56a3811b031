#pragma once

/// Builds the kernels that a program launches, and embeds them in it.

#include <span>
#include <string>
#include <vector>

#include "compiler/image.h"

namespace kzig::compiler {

/// One image to build.
struct Gpu {
  /// Of the devices that take it: `sim`, `cuda`, `hip`, `vulkan` or `opencl`.
  std::string kind;
  /// As `-target` and `-mcpu` spell them.
  std::string triple;
  std::string chip = {};

  bool operator==(const Gpu&) const = default;
};

/// From the words of `--gpus`, or the portable list if there are none. Throws a `Failure` for an unknown one.
std::vector<Gpu> gpusNamed(std::span<const std::string> names);

struct EmbedRequest {
  std::vector<Gpu> gpus;
  /// Whether a kernel may be left out where it cannot be built, as long as some GPU has it.
  bool dropsKernels = false;
  /// `sim::instrument`.
  decltype(ImageRequest::instrument) instrument = nullptr;
};

/// The host has no errors, and no back end has run. Gives the warnings, and throws a `Failure` for errors.
Diagnostics embedKernels(Compilation& host, const EmbedRequest& request);

}  // namespace kzig::compiler
