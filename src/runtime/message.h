#pragma once

/// The messages of panics and of `gpu.print`, which doc/abi.md defines.

#include <cstdint>
#include <span>
#include <string>

namespace kzig::runtime {

/// What the numbers in a module's messages stand for.
struct MessageTables {
  std::span<const std::string> templates;
  /// Error code 1 is the first.
  std::span<const std::string> errors;
};

/// Words that end early, or that a faulty kernel has overwritten, give as much text as can be read, and
/// `...`.
std::string formatMessage(std::span<const uint32_t> words, const MessageTables& tables);

}  // namespace kzig::runtime
