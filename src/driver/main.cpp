#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "driver/command_table.h"
#include "driver/help.h"
#include "driver/report.h"
#include "support/activity.h"
#include "support/bug.h"
#include "support/crash.h"
#include "support/stack.h"

namespace kzig::driver {
namespace {

bool asksForHelp(std::string_view word) { return word == "-h" || word == "--help"; }

std::string_view commandNameOf(std::string_view word) {
  if (asksForHelp(word)) return "help";
  return word == "--version" ? "version" : word;
}

int dispatch(std::span<const char* const> words) {
  if (words.empty()) {
    fmt::print(stderr, "{}\n", overview());
    throw UserError("expected a command");
  }
  const Command& command = commandNamed(commandNameOf(words[0]));
  const std::span rest = words.subspan(1);
  // What follows `--` belongs to the user's program.
  if (std::any_of(rest.begin(), std::ranges::find(rest, std::string_view("--")), asksForHelp)) {
    printResult(helpOn(command));
    return 0;
  }
  Arguments arguments(rest, command.flagNames());
  return command.run(arguments);
}

/// Unlike `fmt::print`, this does not throw if standard error is full or closed.
void printError(const char* message) { std::fprintf(stderr, "error: %s\n", message); }

int dispatchAndReport(std::span<const char* const> words) {
  try {
    return dispatch(words);
  } catch (const ErrorsReported&) {
    return 1;
  } catch (const UserError& error) {
    printError(error.what());
  } catch (const std::bad_alloc&) {
    printError("out of memory");
  } catch (const std::exception& error) {
    reportBug(Activity::explain(error));
  }
  return 1;
}

}  // namespace
}  // namespace kzig::driver

int main(int count, char** words) {
  kzig::reportCrashesAsBugs();
  int status = 1;
  kzig::runOnLargeStack([&] { status = kzig::driver::dispatchAndReport({words + 1, words + count}); });
  // The system takes memory back faster than LLVM's destructors would.
  std::fflush(nullptr);
  std::_Exit(status);
}
