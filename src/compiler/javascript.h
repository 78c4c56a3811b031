#pragma once

/// A WGSL module for the web: an ES module that launches its kernels, and the types of that.

#include <string>
#include <string_view>

#include "abi/image.h"

namespace kzig::compiler {

std::string toJavaScript(const abi::ModuleInfo& info, std::string_view code);
std::string toTypeScript(const abi::ModuleInfo& info);

}  // namespace kzig::compiler
