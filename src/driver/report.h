#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <string_view>

#include "support/diagnostic.h"

namespace kzig::driver {

enum class Color : uint8_t { automatic, off, on };

/// Reads the value of `--color`.
Color parseColor(std::string_view value);

/// How errors are shown.
struct ReportOptions {
  Color color = Color::automatic;
  uint32_t referenceLimit = RenderOptions().referenceLimit;
};

/// Ends a command whose errors have been printed already.
class ErrorsReported : public std::exception {};

/// Prints to standard error.
void report(std::span<const Diagnostic> errors, const ReportOptions& options);

/// Writes to standard output, and throws a `UserError` if that fails.
void printResult(std::string_view text);

}  // namespace kzig::driver
