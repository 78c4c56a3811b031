#include "cli/report.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "support/failure.h"
#include "support/process.h"

namespace kzig::cli {
namespace {

RenderOptions renderingFor(const ReportOptions& options) {
  return {.color = usesColor(options.color, STDERR_FILENO), .referenceLimit = options.referenceLimit};
}

/// Unlike `fmt::print`, this does not throw if standard error is full or closed.
void printError(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

Color parseColor(std::string_view value) {
  if (value == "auto") return Color::automatic;
  if (value == "off") return Color::off;
  if (value == "on") return Color::on;
  throw Failure(fmt::format("expected auto, off or on after '--color', found '{}'", value));
}

bool usesColor(Color color, int descriptor) {
  if (color != Color::automatic) return color == Color::on;
  return isatty(descriptor) != 0 && !environmentVariable("NO_COLOR") && environmentVariable("TERM") != "dumb";
}

void report(std::span<const Diagnostic> errors, const ReportOptions& options) {
  for (const Diagnostic& error : errors) printError(render(error, renderingFor(options)));
}

void report(const Failure& failure, const ReportOptions& options) {
  printError(failure.render(renderingFor(options)));
}

int reportingFailure(const ReportOptions& options, const std::function<int()>& command) {
  try {
    return command();
  } catch (const Failure& failure) {
    report(failure, options);
    return 1;
  }
}

void printResult(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Failure(fmt::format("unable to write to standard output: {}", std::strerror(errno)));
  }
}

}  // namespace kzig::cli
