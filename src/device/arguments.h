#pragma once

/// From `NAME=VALUE` words to the arguments of a kernel.

#include <span>
#include <string>
#include <vector>

#include "device/device.h"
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

/// One argument for each parameter that the host passes, in order. Throws a `UserError` that names the
/// parameter and says what it expects.
std::vector<Argument> bindArguments(Pool& pool, const Function& kernel, std::span<const NamedValue> values);

}  // namespace kzig::device
