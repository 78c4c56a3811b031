#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace kzig {

/// What a launch chooses on most GPUs, but DXIL and WGSL must know when they are compiled.
struct KernelChoices {
  /// If not empty, the module's other kernels are left out.
  std::string kernel = {};
  /// For each kernel that does not fix its own.
  std::optional<std::array<uint32_t, 3>> groupSize = {};

  // The rest are only for a target with bindings.
  std::optional<uint32_t> dynamicSharedBytes = {};
  /// The room for recursion; by default `kDefaultStackBytes`.
  std::optional<uint32_t> stackBytes = {};
  /// Those of WebGPU that the user has raised, by their names.
  std::map<std::string, uint32_t, std::less<>> limits = {};
};

}  // namespace kzig
