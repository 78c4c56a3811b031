#pragma once

#include <string>

#include "codegen/dxil/module.h"

namespace kzig::codegen::dxil {

/// The module as LLVM 3.7 would write it, though without abbreviations. Its length is a multiple of 4.
std::string bitcodeOf(const Module& module);

}  // namespace kzig::codegen::dxil
