#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "cli/command_table.h"
#include "cli/crash.h"
#include "cli/heap.h"
#include "cli/help.h"
#include "cli/report.h"
#include "support/activity.h"
#include "support/failure.h"
#include "support/stack.h"

namespace kzig::cli {
namespace {

bool asksForHelp(std::string_view word) { return word == "-h" || word == "--help"; }

std::string_view commandNameOf(std::string_view word) {
  if (asksForHelp(word)) return "help";
  return word == "--version" ? "version" : word;
}

int dispatch(std::span<const char* const> words) {
  if (words.empty()) {
    fmt::print(stderr, "{}\n", overview());
    throw Failure("expected a command");
  }
  const Command& command = commandNamed(commandNameOf(words[0]));
  const std::span rest = words.subspan(1);
  // What follows `--` belongs to the user's program.
  if (!command.answersHelp &&
      std::any_of(rest.begin(), std::ranges::find(rest, std::string_view("--")), asksForHelp)) {
    printResult(helpOn(command));
    return 0;
  }
  Arguments arguments(rest, command.flagNames());
  return command.run(arguments);
}

int dispatchAndReport(std::span<const char* const> words) {
  try {
    int status = 1;
    runOnLargeStack([&] { status = reportingFailure({}, [&] { return dispatch(words); }); });
    return status;
  } catch (const std::bad_alloc&) {
    std::fputs("error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    reportBug(Activity::explain(error));
  }
  return 1;
}

}  // namespace
}  // namespace kzig::cli

int main(int count, char** words) {
  kzig::cli::preferHugePagesForHeap();
  kzig::cli::reportCrashesAsBugs();
  const int status = kzig::cli::dispatchAndReport({words + 1, words + count});
  // The system takes memory back faster than LLVM's destructors would.
  std::fflush(nullptr);
  std::_Exit(status);
}
