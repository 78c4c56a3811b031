#pragma once

/// The file that Direct3D loads: a header with a digest, and named parts, of which one holds the bitcode.

#include <string>
#include <string_view>

#include "codegen/dxil/shader.h"

namespace kzig::codegen::dxil {

std::string makeContainer(const Shader& shader, std::string_view bitcode);

}  // namespace kzig::codegen::dxil
