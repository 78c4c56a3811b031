#pragma once

#include <span>
#include <string>

namespace kzig::link {

/// Runs LLD's ELF linker with these arguments. Throws a `UserError` with its messages if it fails.
void runLld(std::span<const std::string> arguments);

}  // namespace kzig::link
