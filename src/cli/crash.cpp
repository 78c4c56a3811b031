#include "cli/crash.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <exception>
#include <utility>

#include "support/activity.h"
#include "support/bug.h"
#include "support/process.h"

namespace kzig::cli {
namespace {

/// The handler cannot run on a stack that has overflowed.
std::array<char, size_t{1} << 16> signalStack;

constexpr std::array kCrashSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

std::atomic<const DriverCrashHandler::Function*> driverCrashFunction = nullptr;
std::atomic<bool> reportsCrashes = false;

void explainDriverCrash(const std::string& cause) {
  const std::string message = fmt::format("the driver crashed with {}", cause);
  try {
    if (const DriverCrashHandler::Function* function = driverCrashFunction) (*function)(message);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the crash is the error to report.
  }
  if (!reportsCrashes) return;
  constexpr std::string_view kAdvice = "a kernel's stray access can do that; the simulator would report one";
  std::fputs(fmt::format("error: {}\nnote: {}\n", message, kAdvice).c_str(), stderr);
}

void explainCrash(int number) {
  // A kernel's threads tend to crash together. The first one reports, and ends the process.
  static std::atomic_flag isReporting;
  if (isReporting.test_and_set()) {
    while (true) pause();
  }
  // Wording the report allocates, which hangs if the crash came while the heap was locked.
  constexpr unsigned kPatienceInSeconds = 5;
  alarm(kPatienceInSeconds);
  const std::string cause = toText(ExitStatus{.signal = number});
  if (driverCrashFunction != nullptr) {
    explainDriverCrash(cause);
  } else if (reportsCrashes) {
    reportBug(fmt::format("kzig crashed with {}{}", cause, Activity::describeCurrent()));
  }
}

void onCrash(int number) {
  thread_local bool hasCrashed = false;
  if (!std::exchange(hasCrashed, true)) explainCrash(number);
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

void reportBug(std::string_view what) {
  // `fmt::print` would throw if standard error were full or closed.
  std::fputs(fmt::format("error: {}\nnote: {}\n", what, kBugNote).c_str(), stderr);
}

void reportCrashesAsBugs() {
  const stack_t stack = {.ss_sp = signalStack.data(), .ss_flags = 0, .ss_size = signalStack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = onCrash;
  action.sa_flags = SA_ONSTACK;
  reportsCrashes = true;
  for (const int number : kCrashSignals) sigaction(number, &action, nullptr);
}

void stopReportingCrashes() { reportsCrashes = false; }

DriverCrashHandler::DriverCrashHandler(Function function) : function_(std::move(function)) {
  driverCrashFunction = &function_;
}

DriverCrashHandler::~DriverCrashHandler() { driverCrashFunction = nullptr; }

}  // namespace kzig::cli
