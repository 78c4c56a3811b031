#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace kzig::abi {

using DxilDigest = std::array<uint32_t, 4>;

/// What Microsoft's validator signs a container with, and Direct3D checks, given all bytes after the digest's
/// own. It is MD5 with another padding, which no library's MD5 can be given.
DxilDigest dxilDigestOf(std::string_view bytes);

}  // namespace kzig::abi
