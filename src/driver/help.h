#pragma once

#include <string>

#include "driver/command_table.h"

namespace kzig::driver {

/// Lists the commands.
std::string overview();

/// A command's usage and flags.
std::string helpOn(const Command& command);

}  // namespace kzig::driver
