#pragma once

/// An image as two files: the module, and its kernel info.

#include <string>
#include <string_view>

#include "abi/image.h"

namespace kzig::abi {

/// The code in a file, without a byte order mark.
std::string readModuleFile(const std::string& path);

/// Throws a `Failure` if either part is cut short or malformed, or if the code lacks a kernel that the info
/// lists. What the instructions mean is left to the driver.
void checkImage(const Image& image);

/// Reads the kernel info, and checks the result.
Image parseImage(std::string code, std::string_view kernelInfo);

}  // namespace kzig::abi
