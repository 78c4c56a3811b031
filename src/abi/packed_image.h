#pragma once

/// A whole image as one string of bytes: for a program that embeds it, for another process, and for the
/// cache.

#include <string>
#include <string_view>

#include "abi/image.h"

namespace kzig::abi {

std::string packImage(const Image& image);

/// Throws a `Failure` if the bytes are damaged or are no image. The simulator's code is private to a release:
/// that of another comes back with an empty `bitcode`, which the simulator refuses.
Image unpackImage(std::string_view bytes);

}  // namespace kzig::abi
