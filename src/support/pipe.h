#pragma once

#include <functional>
#include <string>

namespace kzig {

/// Calls `write` with a path that it may open any number of times, and returns all that it wrote there. No
/// disk is involved.
std::string captureOutput(const std::function<void(const std::string& path)>& write);

}  // namespace kzig
