#pragma once

/// numpy's `.npy` format, versions 1.0 to 3.0.

#include <string>

#include "arrays/array.h"

namespace kzig::arrays {

/// Throws a `Failure` that says what is wrong with the file, but does not name it.
Array decodeNpy(std::string file);

/// In the oldest version that can describe the array.
std::string encodeNpy(const Array& array);

}  // namespace kzig::arrays
