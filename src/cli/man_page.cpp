#include "cli/man_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/command_table.h"
#include "support/split_join.h"
#include "support/version.h"

namespace kzig::cli {
namespace {

constexpr std::string_view kIntroduction = R"(.ad l
.nh
.SH NAME
kzig \- Zig compiler for GPUs
.SH SYNOPSIS
.B kzig
.I COMMAND
.RI [ arguments ]
.SH DESCRIPTION
.B kzig
compiles Zig kernels for NVIDIA, AMD, Vulkan and OpenCL, and Zig programs for CPUs.
It runs and tests kernels on a GPU, or on two devices of its own that need none: the simulator
.BR sim ,
which checks a kernel for faults, and the emulator
.BR emu ,
which runs the very PTX or AMD machine code that a driver would load.
What it shares with
.B zig
has the same spelling and defaults.
)";

constexpr std::string_view kFlagsIntroduction = R"(.SH FLAGS
Most
.BI \-f NAME
flags have an opposite,
.BI \-fno\- NAME\fR.
The last one given wins.
)";

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
0, or 1 for any error.
An error leaves existing output files as they were.
.SH ENVIRONMENT
.TP
.B KZIG_GLOBAL_CACHE_DIR
The cache; otherwise it is
.I $XDG_CACHE_HOME/kzig
or
.IR \(ti/.cache/kzig .
It can be deleted at any time.
.TP
.B TMPDIR
Where files are linked, and where programs are built to be run.
.TP
.BR CC ", " AR
The C compiler and archiver that build the output of the C back end.
.TP
.B NO_COLOR
Turns automatic colour off.
.SH EXAMPLES
.EX
kzig build\-obj k.zig \-target nvptx64\-cuda \-mcpu sm_90 \-O fast
kzig build\-lib \-dynamic k.zig \-target amdgcn\-amdhsa \-mcpu gfx1100
kzig launch k.zig fill \-\-items 8 \-\-group\-size 4 out=zeros:8
kzig launch k.ptx fill \-\-items 8 \-\-group\-size 4 0=zeros:8:f32
kzig test k.zig \-target spirv64\-vulkan
.EE
.SH SEE ALSO
The manual, which is installed in
.I share/doc/kzig
beside the folder of the executable.
)";

/// As text that roff shows unchanged, also at the start of a line.
std::string escaped(std::string_view text) {
  std::string roff = R"(\&)";
  for (const char byte : text) {
    switch (byte) {
      case '\\': roff += R"(\e)"; break;
      case '-': roff += R"(\-)"; break;
      case '\'': roff += R"(\(aq)"; break;
      case '"': roff += R"(\(dq)"; break;
      default: roff += byte;
    }
  }
  return roff;
}

std::string entry(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n.B \"{}\"\n{}\n", escaped(term), escaped(meaning));
}

std::string commandEntry(const Command& command) {
  std::string meaning = fmt::format("{}.", command.summary);
  if (!command.details.empty()) meaning += fmt::format(" {}", command.details);
  return entry(fmt::format("{} {}", command.name, command.operands), meaning);
}

/// A section of flags, and the commands that have it.
struct SharedSection {
  FlagSection section;
  std::vector<std::string_view> commands;
};

std::vector<SharedSection> sharedSections() {
  std::vector<SharedSection> all;
  for (const Command& command : commands()) {
    for (const FlagSection& section : command.flagSections()) {
      auto shared = std::ranges::find(all, section.heading,
                                      [](const SharedSection& known) { return known.section.heading; });
      if (shared == all.end()) shared = all.insert(shared, {section, {}});
      shared->commands.push_back(command.name);
    }
  }
  return all;
}

std::string flagEntries(const SharedSection& shared) {
  std::string roff =
      fmt::format(".SS {}\nFor {}.\n", escaped(shared.section.heading), escaped(join(shared.commands, ", ")));
  for (const FlagSyntax& flag : shared.section.flags) {
    if (!flag.help.empty()) roff += entry(flag.usage(), fmt::format("{}.", flag.help));
  }
  return roff;
}

}  // namespace

std::string manPage() {
  std::string roff = fmt::format(".TH KZIG 1 \"\" \"kzig {}\" \"User Commands\"\n", kzigVersion());
  roff.append(kIntroduction).append(".SH COMMANDS\n");
  for (const Command& command : commands()) roff += commandEntry(command);
  roff += kFlagsIntroduction;
  for (const SharedSection& shared : sharedSections()) roff += flagEntries(shared);
  return roff.append(kClosing);
}

}  // namespace kzig::cli
