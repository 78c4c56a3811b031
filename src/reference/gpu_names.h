#pragma once

#include <string>
#include <vector>

namespace kzig::reference {

struct GpuName {
  /// Such as `gpu.testing.shape`.
  std::string name;
  /// Its declaration under that name, without the body of a function or the declarations of a container.
  std::string signature;
};

/// Reads the public names of `gpu`, and of the files that it makes public, from kzig's `modules` folder.
std::vector<GpuName> readGpuNames(const std::string& modules);

}  // namespace kzig::reference
