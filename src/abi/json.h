#pragma once

/// The kernel info as `-femit-kernel-info` writes it.

#include <string>
#include <string_view>

#include "abi/image.h"

namespace kzig::abi {

std::string toJson(const ModuleInfo& info);

/// A key that a release added has a default. Throws a `Failure` for text that is not kernel info.
ModuleInfo fromJson(std::string_view text);

}  // namespace kzig::abi
