#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace kzig::link {

enum class Format : uint8_t { elf, wasm };

/// Runs LLD with these arguments. Throws a `Failure` with its messages if it fails.
void runLld(Format format, std::span<const std::string> arguments);

}  // namespace kzig::link
