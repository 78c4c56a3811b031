#include "driver/report.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "support/bug.h"
#include "support/process.h"

namespace kzig::driver {
namespace {

bool usesColor(Color color) {
  if (color != Color::automatic) return color == Color::on;
  return isatty(STDERR_FILENO) != 0 && !environmentVariable("NO_COLOR") &&
         environmentVariable("TERM") != "dumb";
}

}  // namespace

Color parseColor(std::string_view value) {
  if (value == "auto") return Color::automatic;
  if (value == "off") return Color::off;
  if (value == "on") return Color::on;
  throw UserError(fmt::format("expected auto, off or on after '--color', found '{}'", value));
}

void report(std::span<const Diagnostic> errors, const ReportOptions& options) {
  const RenderOptions rendering = {.color = usesColor(options.color),
                                   .referenceLimit = options.referenceLimit};
  for (const Diagnostic& error : errors) fmt::print(stderr, "{}", render(error, rendering));
}

void printResult(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw UserError(fmt::format("unable to write to standard output: {}", std::strerror(errno)));
  }
}

}  // namespace kzig::driver
