#pragma once

#include <string>

#include "cli/command_table.h"

namespace kzig::cli {

/// Lists the commands.
std::string overview();

/// A command's usage and flags.
std::string helpOn(const Command& command);

}  // namespace kzig::cli
