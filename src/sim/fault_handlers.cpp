#include "sim/fault_handlers.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <mutex>

#include "sim/group.h"

namespace kzig::sim {
namespace {

constexpr std::array kFaultSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

std::mutex mutex;
size_t users = 0;
std::array<struct sigaction, kFaultSignals.size()> hostActions = {};

void passToHost(int number, siginfo_t* info, void* context) {
  const struct sigaction& action =
      hostActions[std::ranges::find(kFaultSignals, number) - kFaultSignals.begin()];
  if ((action.sa_flags & SA_SIGINFO) != 0) return action.sa_sigaction(number, info, context);
  if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN) return action.sa_handler(number);
  // Only a signal that was sent can be ignored: a fault would recur.
  if (action.sa_handler == SIG_IGN && info->si_code <= 0) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void onSignal(int number, siginfo_t* info, void* context) {
  Group* group = Group::running();
  if (group == nullptr) return passToHost(number, info, context);
  if (number == SIGFPE) group->fail({ItemFault::Kind::division});
  if (number == SIGILL || number == SIGTRAP) group->fail({ItemFault::Kind::trap});
  if (info->si_code == SI_KERNEL) group->fail({ItemFault::Kind::invalid_access});
  group->failAccess(reinterpret_cast<uintptr_t>(info->si_addr));
}

}  // namespace

FaultHandlers::FaultHandlers() {
  const std::scoped_lock lock(mutex);
  if (users++ != 0) return;
  struct sigaction action = {};
  action.sa_sigaction = onSignal;
  // The handler does not return, so it must not leave its signal blocked.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (size_t index = 0; index < kFaultSignals.size(); ++index)
    sigaction(kFaultSignals[index], &action, &hostActions[index]);
}

FaultHandlers::~FaultHandlers() {
  const std::scoped_lock lock(mutex);
  if (--users != 0) return;
  for (size_t index = 0; index < kFaultSignals.size(); ++index) {
    // The host may have set a new handler meanwhile.
    struct sigaction current = {};
    sigaction(kFaultSignals[index], nullptr, &current);
    if (current.sa_sigaction == onSignal) sigaction(kFaultSignals[index], &hostActions[index], nullptr);
  }
}

}  // namespace kzig::sim
