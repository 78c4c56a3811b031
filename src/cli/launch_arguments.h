#pragma once

/// From `NAME=VALUE` words to the arguments of a kernel.

#include <span>
#include <string>
#include <vector>

#include "arrays/binding.h"

namespace kzig::cli {

struct NamedValue {
  std::string name;
  /// A number, `null`, `zeros:N`, `zeros:N:TYPE`, or the path of a `.npy` file.
  std::string value;
};

struct BoundArgument : arrays::Binding {
  std::string name = {};
  /// Empty unless it was read from a file.
  std::string path = {};
};

/// One for each parameter, in order. Throws a `Failure` that names the parameter and says what it expects.
std::vector<BoundArgument> bindArguments(const abi::KernelInfo& kernel, std::span<const NamedValue> values);

}  // namespace kzig::cli
