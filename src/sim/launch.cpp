#include "sim/launch.h"

#include <chrono>

#include "sim/dispatch.h"
#include "support/format.h"

namespace kzig::sim {
namespace {

/// A kernel that declares no dynamic shared memory may still reach it by its address.
SharedLayout sharedLayoutFor(const HostKernel& kernel, const Launch& launch) {
  SharedLayout shared = kernel.shared;
  const uint32_t limit = kernel.target.totalSharedMemoryLimit();
  if (uint64_t{shared.staticSize} + launch.dynamicShared > limit) {
    throw Failure(
        fmt::format("{} bytes of dynamic shared memory and {} of shared variables are too many; {} allows {}",
                    launch.dynamicShared, shared.staticSize, kernel.target.chip, limit));
  }
  if (!shared.hasDynamicPart && launch.dynamicShared != 0) shared.addDynamicPart(shared.extent());
  if (shared.hasDynamicPart) shared.variables.back().size = launch.dynamicShared;
  return shared;
}

}  // namespace

runtime::Outcome launchOnHost(const HostKernel& kernel, const Launch& launch, ThreadPool& threads) {
  const ArgumentMemory memory(launch);
  std::atomic<uint64_t> startedGroups = 0;
  Printout printout;
  Dispatch dispatch = {
      .entry = kernel.entry,
      .arguments = memory.pointers(),
      .grid = launch.grid,
      .waveSize = kernel.waveSize,
      .shared = sharedLayoutFor(kernel, launch),
      .dynamicSharedSize = launch.dynamicShared,
      .stackBytes = kernel.stackBytes,
      .isEmulated = kernel.isEmulated,
      .globals = kernel.globals,
      .printout = printout,
      .startedGroups = launch.startedGroups != nullptr ? *launch.startedGroups : startedGroups};
  std::optional<Checker> checker;
  if (kernel.isChecked)
    dispatch.checker = &checker.emplace(memory.buffers(), dispatch.globals, dispatch.shared, kernel.waveSize);

  const auto start = std::chrono::steady_clock::now();
  const std::optional<ItemFault> failure = runGroups(dispatch, threads);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  runtime::Outcome outcome = {.seconds = elapsed.count(), .output = printout.text()};
  if (const std::optional<std::string> strayWrite = memory.takeStrayWrite())
    outcome.fault = Fault{"an item wrote " + *strayWrite};
  if (failure) outcome.fault = explain(*failure, dispatch, memory, kernel.describeSite);
  return outcome;
}

}  // namespace kzig::sim
