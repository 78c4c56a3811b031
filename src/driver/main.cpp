#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "driver/commands.h"
#include "driver/compile_flags.h"
#include "driver/report.h"
#include "support/bug.h"
#include "support/stack.h"

namespace kzig::driver {
namespace {

struct Command {
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  int (*run)(Arguments& arguments);
  /// Null if it has no flags.
  std::string (*flagsHelp)() = nullptr;
};

int helpCommand(Arguments& arguments);

std::string allTestFlagsHelp() { return testFlagsHelp() + compileFlagsHelp(); }

constexpr auto kCommands = std::to_array<Command>({
    {"build-obj", "FILE [flags]", "Compile to PTX or an object file", buildObjCommand, compileFlagsHelp},
    {"build-lib", "FILE [flags]", "Compile to a library; with -dynamic, to a loadable AMD code object",
     buildLibCommand, compileFlagsHelp},
    {"build-exe", "FILE [flags]", "Compile to an executable", buildExeCommand, compileFlagsHelp},
    {"run", "FILE [flags] [-- ARGUMENT...]", "Compile a program and run it", runCommand, compileFlagsHelp},
    {"test", "FILE [flags]", "Compile a file's tests and run them", testCommand, allTestFlagsHelp},
    {"launch", "FILE KERNEL [flags] NAME=VALUE...", "Compile a kernel and run it", launchCommand, launchHelp},
    {"ast-check", "[FILE] [flags]", "Report the errors that need no target or types", astCheckCommand,
     astCheckHelp},
    {"targets", "", "List the targets, chips and features", targetsCommand},
    {"devices", "", "List the devices that can run kernels", devicesCommand},
    {"env", "", "Print where the libraries and the cache are", envCommand},
    {"version", "", "Print the version", versionCommand},
    {"help", "[COMMAND]", "Print this text, or the flags of a command", helpCommand},
});

bool asksForHelp(std::string_view word) { return word == "-h" || word == "--help"; }

const Command& findCommand(std::string_view name) {
  const auto* found = std::ranges::find(kCommands, asksForHelp(name) ? "help" : name, &Command::name);
  if (found == kCommands.end())
    throw UserError(fmt::format("unknown command '{}'; 'kzig help' lists them", name));
  return *found;
}

std::string overview() {
  std::string text = "Usage: kzig COMMAND [arguments]\n\nCommands:\n";
  for (const Command& command : kCommands)
    text += fmt::format("  {:<11} {}\n", command.name, command.summary);
  return text;
}

std::string helpOn(const Command& command) {
  return fmt::format("Usage: kzig {}{}{}\n\n{}.\n{}", command.name, command.operands.empty() ? "" : " ",
                     command.operands, command.summary,
                     command.flagsHelp != nullptr ? command.flagsHelp() : "");
}

int helpCommand(Arguments& arguments) {
  printResult(arguments.empty() ? overview() : helpOn(findCommand(arguments.take())));
  return 0;
}

int dispatch(std::span<const char* const> words) {
  if (words.empty()) {
    fmt::print(stderr, "{}\n", overview());
    throw UserError("expected a command");
  }
  const Command& command = findCommand(words[0]);
  const std::span rest = words.subspan(1);
  // What follows `--` belongs to the user's program.
  if (std::any_of(rest.begin(), std::ranges::find(rest, std::string_view("--")), asksForHelp)) {
    printResult(helpOn(command));
    return 0;
  }
  Arguments arguments(rest);
  return command.run(arguments);
}

int dispatchAndReport(std::span<const char* const> words) {
  try {
    return dispatch(words);
  } catch (const ErrorsReported&) {
    return 1;
  } catch (const UserError& error) {
    fmt::print(stderr, "error: {}\n", error.what());
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\nnote: this is a bug in kzig, not in your code\n", error.what());
  }
  return 1;
}

}  // namespace
}  // namespace kzig::driver

int main(int count, char** words) {
  int status = 1;
  kzig::runOnLargeStack([&] { status = kzig::driver::dispatchAndReport({words + 1, words + count}); });
  // The system takes memory back faster than LLVM's destructors would.
  std::fflush(nullptr);
  std::_Exit(status);
}
