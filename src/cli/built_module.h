#pragma once

/// A module that `kzig launch` reads from a file, instead of compiling it.

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "abi/image.h"

namespace kzig::cli {

/// By its extension: PTX, an AMD code object, SPIR-V, DXIL or WGSL.
bool namesBuiltModule(std::string_view path);
std::vector<std::string_view> builtModuleExtensions();

struct BuiltModule {
  /// Its info lists one kernel.
  std::shared_ptr<const abi::Image> image;
  /// The files that it was read from.
  std::vector<std::string> inputs;
};

/// The kernel is described by the kernel info that lies beside the file, or else by the code itself. Throws a
/// `Failure` that names the file to blame, or lists the kernels.
BuiltModule readBuiltModule(const std::string& path, std::string_view kernel);

}  // namespace kzig::cli
