#pragma once

/// numpy's `.npy` format, versions 1.0 to 3.0.

#include <string>

#include "arrays/array.h"

namespace kzig::arrays {

/// Throws a `Failure` that says what is wrong with the file, but does not name it.
Array decodeNpy(std::string file);

/// For an array that is elsewhere, and cannot be converted: the result has no bytes. Also throws unless the
/// array is little-endian and in C order.
Array decodePlainNpyHeader(std::string header);

/// In the oldest version that can describe the array.
std::string encodeNpy(const Array& array);

}  // namespace kzig::arrays
