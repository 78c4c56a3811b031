#include "sim/dispatch.h"

#include <algorithm>
#include <exception>

#include "sim/fault_handlers.h"
#include "support/parallel.h"

namespace kzig::sim {
namespace {

/// In all threads together. Each is two of the 65,530 mappings that Linux allows a process.
constexpr uint64_t kMaxStacks = 24576;

uint64_t threadCountFor(const Grid& grid) {
  return std::min({coreCount(), volume(grid.groups), kMaxStacks / volume(grid.groupSize)});
}

/// One thread's share of a launch.
struct Worker {
  uint64_t failedGroup = UINT64_MAX;
  std::optional<ItemFault> failure = {};
  std::exception_ptr error = {};

  void run(Dispatch& dispatch) {
    try {
      runGroups(dispatch);
    } catch (...) {
      error = std::current_exception();
    }
    if (failure || error) dispatch.isCancelled = true;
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

std::optional<ItemFault> runGroups(Dispatch& dispatch, ThreadPool& threads) {
  const FaultHandlers handlers;
  std::vector<Worker> workers(dispatch.checker != nullptr ? 1 : threadCountFor(dispatch.grid));
  threads.run(workers.size(), [&](size_t index) { workers[index].run(dispatch); });
  for (const Worker& worker : workers) {
    if (worker.error) std::rethrow_exception(worker.error);
  }
  return std::ranges::min_element(workers, {}, &Worker::failedGroup)->failure;
}

}  // namespace kzig::sim
