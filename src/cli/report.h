#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "support/failure.h"

namespace kzig::cli {

enum class Color : uint8_t { automatic, off, on };

/// Reads the value of `--color`.
Color parseColor(std::string_view value);

/// Whether text for this file descriptor gets colours.
bool usesColor(Color color, int descriptor);

/// How errors are shown.
struct ReportOptions {
  Color color = Color::automatic;
  uint32_t referenceLimit = RenderOptions().referenceLimit;
};

/// These print to standard error.
void report(std::span<const Diagnostic> errors, const ReportOptions& options);
void report(const Failure& failure, const ReportOptions& options);

/// Gives the exit status that `command` returns, or reports the `Failure` that it throws and gives 1.
int reportingFailure(const ReportOptions& options, const std::function<int()>& command);

/// Writes to standard output, and throws a `Failure` if that fails.
void printResult(std::string_view text);

}  // namespace kzig::cli
