#include "device/sim/dispatch.h"

#include <algorithm>
#include <csignal>
#include <exception>
#include <thread>

#include "support/parallel.h"

namespace kzig::device::sim {
namespace {

constexpr std::array kFaultSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
constexpr size_t kSignalStackSize = size_t{1} << 16;

/// In all threads together. Each is two of the 65,530 mappings that Linux allows a process.
constexpr uint64_t kMaxStacks = 24576;

void onSignal(int number, siginfo_t* info, void* /*context*/) {
  Group* group = Group::running();
  if (group == nullptr) {
    // The fault is kzig's own.
    std::signal(number, SIG_DFL);
    std::raise(number);
    return;
  }
  if (number == SIGFPE) group->fail({Failure::Kind::division});
  if (number == SIGILL || number == SIGTRAP) group->fail({Failure::Kind::trap});
  if (info->si_code == SI_KERNEL) group->fail({Failure::Kind::invalid_access});
  group->failAccess(reinterpret_cast<uintptr_t>(info->si_addr));
}

/// While it lives, a fault in kernel code ends the group, not the process.
class FaultHandlers {
 public:
  FaultHandlers() {
    struct sigaction action = {};
    action.sa_sigaction = onSignal;
    // The handler does not return, so it must not leave its signal blocked.
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (size_t index = 0; index < kFaultSignals.size(); ++index) {
      sigaction(kFaultSignals[index], &action, &previous_[index]);
    }
  }
  FaultHandlers(const FaultHandlers&) = delete;
  FaultHandlers& operator=(const FaultHandlers&) = delete;
  ~FaultHandlers() {
    for (size_t index = 0; index < kFaultSignals.size(); ++index) {
      sigaction(kFaultSignals[index], &previous_[index], nullptr);
    }
  }

 private:
  std::array<struct sigaction, kFaultSignals.size()> previous_ = {};
};

uint64_t threadCountFor(const Grid& grid) {
  return std::min({coreCount(), volume(grid.groups), kMaxStacks / volume(grid.groupSize)});
}

/// One thread's share of a launch.
struct Worker {
  /// The handler cannot run on a stack that has overflowed.
  std::vector<char> signalStack = std::vector<char>(kSignalStackSize);
  uint64_t failedGroup = UINT64_MAX;
  std::optional<Failure> failure = {};
  std::exception_ptr error = {};

  void run(Dispatch& dispatch) {
    const stack_t stack = {.ss_sp = signalStack.data(), .ss_flags = 0, .ss_size = signalStack.size()};
    stack_t previous = {};
    sigaltstack(&stack, &previous);
    try {
      runGroups(dispatch);
    } catch (...) {
      error = std::current_exception();
    }
    if (failure || error) dispatch.isCancelled = true;
    // Whoever set that one, such as a sanitizer, frees what it finds when the thread ends.
    sigaltstack(&previous, nullptr);
  }

  /// Groups are taken in order, so every one before a failed group has at least started.
  void runGroups(Dispatch& dispatch) {
    Group group(dispatch);
    while (!failure && !dispatch.isCancelled) {
      const uint64_t index = dispatch.startedGroups++;
      if (index >= volume(dispatch.grid.groups)) return;
      failure = group.run(positionOf(index, dispatch.grid.groups));
      if (failure) failedGroup = index;
    }
  }
};

}  // namespace

std::optional<Failure> runGroups(Dispatch& dispatch) {
  const FaultHandlers handlers;
  std::vector<Worker> workers(dispatch.checker != nullptr ? 1 : threadCountFor(dispatch.grid));
  {
    std::vector<std::jthread> threads;
    for (Worker& worker : workers) threads.emplace_back([&] { worker.run(dispatch); });
  }
  for (const Worker& worker : workers) {
    if (worker.error) std::rethrow_exception(worker.error);
  }
  return std::ranges::min_element(workers, {}, &Worker::failedGroup)->failure;
}

}  // namespace kzig::device::sim
