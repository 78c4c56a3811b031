#include "support/crash.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>

#include "support/activity.h"
#include "support/process.h"

namespace kzig {
namespace {

/// The handler cannot run on a stack that has overflowed.
std::array<char, size_t{1} << 16> signalStack;

constexpr std::array kCrashSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

std::atomic<int> driverCalls = 0;

void onCrash(int number) {
  // Wording the report allocates, which hangs if the crash came while the heap was locked.
  constexpr unsigned kPatienceInSeconds = 5;
  alarm(kPatienceInSeconds);
  const std::string cause = toText(ExitStatus{.signal = number});
  if (driverCalls == 0) {
    reportBug(fmt::format("kzig crashed with {}{}", cause, Activity::describeCurrent()));
  } else {
    constexpr std::string_view kAdvice =
        "a kernel's stray access can do that; the simulator would report one";
    std::fputs(fmt::format("error: the driver crashed with {}\nnote: {}\n", cause, kAdvice).c_str(), stderr);
  }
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
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int number : kCrashSignals) sigaction(number, &action, nullptr);
}

void stopReportingCrashes() {
  for (const int number : kCrashSignals) std::signal(number, SIG_DFL);
}

InDriver::InDriver() { ++driverCalls; }

InDriver::~InDriver() { --driverCalls; }

}  // namespace kzig
