#pragma once

/// From `NAME=VALUE` words to the arguments of a kernel.

#include <span>
#include <string>
#include <vector>

#include "cli/buffers/element_map.h"
#include "pool/symbol.h"

namespace kzig {
class Pool;
}

namespace kzig::cli {

struct NamedValue {
  std::string name;
  /// A number, `zeros:N`, or the path of a `.npy` file.
  std::string value;
};

/// What one parameter gets, still on the host.
struct BoundArgument {
  std::string name = {};
  /// A value, or the elements of a buffer. Null has none.
  std::string bytes = {};
  bool isBuffer = false;
  bool isWritable = false;
  /// Empty unless it was read from a file.
  std::string path = {};
  /// Of a buffer: the form in which it is saved.
  MappedArray array = {};
};

/// One for each parameter that the host passes, in order. Throws a `Failure` that names the parameter and
/// says what it expects.
std::vector<BoundArgument> bindArguments(Pool& pool, const Function& kernel,
                                         std::span<const NamedValue> values);

}  // namespace kzig::cli
