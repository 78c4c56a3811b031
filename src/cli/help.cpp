#include "cli/help.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/man_page.h"
#include "cli/report.h"

namespace kzig::cli {
namespace {

struct HelpFlags {
  bool wantsManPage = false;
};

constexpr auto kFlags = std::to_array<Flag<HelpFlags>>({
    {{"--man", Takes::nothing, "", "Print the man page, as roff"},
     [](HelpFlags& flags, std::string_view /*none*/) { flags.wantsManPage = true; }},
});

std::string flagLines(const FlagSection& section) {
  std::string text = fmt::format("\n{}:\n", section.heading);
  for (const FlagSyntax& flag : section.flags) {
    if (!flag.help.empty()) text += fmt::format("  {:<30} {}\n", flag.usage(), flag.help);
  }
  return text;
}

bool isNegation(std::string_view flag) { return flag.starts_with("-fno-"); }

}  // namespace

std::string overview() {
  std::string text = "Usage: kzig COMMAND [arguments]\n\nCommands:\n";
  for (const Command& command : commands())
    text += fmt::format("  {:<11} {}\n", command.name, command.summary);
  return text + "\n'kzig COMMAND --help' lists a command's flags.\n";
}

std::string helpOn(const Command& command) {
  std::string text = fmt::format("Usage: kzig {}{}{}\n\n{}.\n", command.name,
                                 command.operands.empty() ? "" : " ", command.operands, command.summary);
  if (!command.details.empty()) text += fmt::format("{}\n", command.details);
  for (const FlagSection& section : command.flagSections()) text += flagLines(section);
  if (std::ranges::any_of(command.flagNames(), isNegation))
    text += "\nMost -fNAME flags have an opposite, -fno-NAME.\n";
  return text;
}

int helpCommand(Arguments& arguments) {
  HelpFlags flags;
  const Command* topic = nullptr;
  if (!arguments.empty() && !arguments.takeFlag(kFlags, flags))
    topic = &commandNamed(arguments.takePositional());
  expectNoMore(arguments);
  if (flags.wantsManPage) {
    printResult(manPage());
  } else {
    printResult(topic != nullptr ? helpOn(*topic) : overview());
  }
  return 0;
}

std::vector<FlagSection> helpFlagSections() { return {sectionOf("Help", kFlags)}; }

}  // namespace kzig::cli
