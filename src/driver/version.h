#pragma once

#include <string_view>

namespace kzig::driver {

/// kzig's own release, as opposed to that of the language.
std::string_view kzigVersion();

}  // namespace kzig::driver
