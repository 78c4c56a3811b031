#include <array>
#include <cstdio>
#include <optional>

#include "astgen/astgen.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"
#include "syntax/tree.h"

namespace kzig::cli {
namespace {

struct AstCheckFlags {
  std::optional<std::string> path;
  bool printsZir = false;
  bool isZon = false;
  ReportOptions report;
};

constexpr auto kFlags = std::to_array<Flag<AstCheckFlags>>({
    {{"-t", Takes::nothing, "", "Print the file's ZIR to standard output"},
     [](AstCheckFlags& flags, std::string_view) { flags.printsZir = true; }},
    {{"--zon", Takes::nothing, "", "Read the file as ZON, whatever its name"},
     [](AstCheckFlags& flags, std::string_view) { flags.isZon = true; }},
    {{"--color", Takes::value, "auto|off|on", "Whether errors are coloured"},
     [](AstCheckFlags& flags, std::string_view value) { flags.report.color = parseColor(value); }},
});

AstCheckFlags readFlags(Arguments& arguments) {
  AstCheckFlags flags;
  while (!arguments.empty()) {
    if (arguments.takeFlag(kFlags, flags)) continue;
    const std::string_view path = arguments.takePositional();
    if (flags.path) throw Failure(fmt::format("found another file '{}' after '{}'", path, *flags.path));
    flags.path = path;
    flags.isZon |= path.ends_with(".zon");
  }
  if (flags.isZon && flags.printsZir) throw Failure("a ZON file has no ZIR to print");
  return flags;
}

}  // namespace

int astCheckCommand(Arguments& arguments) {
  const AstCheckFlags flags = readFlags(arguments);
  const SourceFile source(flags.path.value_or("<stdin>"),
                          flags.path ? readFile(*flags.path) : readStandardInput());
  std::vector<Diagnostic> errors;
  const auto tree = syntax::parse(source, flags.isZon ? syntax::Mode::zon : syntax::Mode::zig, errors);
  NameTable names;
  const auto file = tree != nullptr ? astgen::lower(*tree, names, errors) : nullptr;
  if (file != nullptr && flags.printsZir) printResult(zir::print(*file));
  report(errors, flags.report);
  return errors.empty() ? 0 : 1;
}

std::vector<FlagSection> astCheckFlagSections() { return {sectionOf("Checking", kFlags)}; }

}  // namespace kzig::cli
