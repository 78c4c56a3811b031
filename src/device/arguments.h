#pragma once

/// From `NAME=VALUE` words to the arguments of a kernel.

#include <span>
#include <string>
#include <vector>

#include "device/device.h"
#include "device/element_map.h"
#include "pool/symbol.h"

namespace kzig {
class Pool;
}

namespace kzig::device {

struct NamedValue {
  std::string name;
  /// A number, `zeros:N`, or the path of a `.npy` file.
  std::string value;
};

/// Where an argument came from, and so the form in which it is saved.
struct ArgumentSource {
  /// Empty unless it was read from a file.
  std::string path = {};
  /// Of a buffer.
  MappedArray array = {};
};

/// Each has an entry for each parameter that the host passes, in order.
struct BoundArguments {
  std::vector<Argument> arguments;
  std::vector<ArgumentSource> sources;
};

/// Throws a `UserError` that names the parameter and says what it expects.
BoundArguments bindArguments(Pool& pool, const Function& kernel, std::span<const NamedValue> values);

}  // namespace kzig::device
