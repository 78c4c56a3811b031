#include "driver/gpu_tests.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "driver/artifacts.h"
#include "driver/loaded_kernel.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::driver {
namespace {

/// lib/test_runner.zig has the kernel, and lib/runtime/testing.zig this state.
constexpr const char* kKernel = "kzig_test";
constexpr std::string_view kStateSymbol = "kzig_test_state";

enum class Outcome : uint8_t { passed, skipped, wants_shape, failed };

struct TestState {
  uint32_t index = 0;
  uint32_t isShaped = 0;
  uint32_t testCount = 0;
  uint32_t outcome = 0;
  device::Triple groups = {};
  device::Triple groupSize = {};
  uint32_t nameLength = 0;
  std::array<char, 1000> name = {};

  std::span<char> bytes() { return {reinterpret_cast<char*>(this), sizeof *this}; }
  bool came(Outcome wanted) const { return outcome == static_cast<uint32_t>(wanted); }
};

class TestSession {
 public:
  TestSession(Compilation& compilation, device::Device& device)
      : target_(compilation.job().builtin.target), kernel_(compilation, device, kKernel) {}

  /// Prints as Zig's own runner does.
  int runAll() const {
    std::array<uint32_t, 4> counts = {};
    const auto count = [&](Outcome outcome) -> uint32_t& { return counts[static_cast<size_t>(outcome)]; };
    uint32_t total = 1;
    for (uint32_t index = 0; index < total; ++index) {
      TestState state = {.index = index};
      const LoadedKernel::Run first = launch(state, {});
      total = state.testCount;
      if (total == 0) break;
      const std::string_view name(state.name.data(), std::min<size_t>(state.nameLength, state.name.size()));
      fmt::print(stderr, "{}/{} {}...", index + 1, total, name);
      ++count(finish(state, first));
    }
    if (count(Outcome::passed) == total) {
      fmt::print(stderr, "All {} tests passed.\n", total);
    } else {
      fmt::print(stderr, "{} passed; {} skipped; {} failed.\n", count(Outcome::passed),
                 count(Outcome::skipped), count(Outcome::failed));
    }
    return count(Outcome::failed) == 0 ? 0 : 1;
  }

 private:
  LoadedKernel::Run launch(TestState& state, const device::Grid& grid) const {
    kernel_.module().writeGlobal(kStateSymbol, state.bytes());
    device::Launch request = {.kernel = kKernel, .grid = grid};
    LoadedKernel::Run run = kernel_.run(request);
    kernel_.module().readGlobal(kStateSymbol, state.bytes());
    return run;
  }

  LoadedKernel::Run launchInShape(TestState& state) const {
    if (std::ranges::count(state.groups, 0) + std::ranges::count(state.groupSize, 0) != 0) {
      throw UserError("the shape of a test must be at least 1 in each dimension");
    }
    const device::Grid grid =
        device::resolveGrid({.groups = state.groups, .groupSize = state.groupSize}, {}, target_);
    state = {.index = state.index, .isShaped = 1};
    return launch(state, grid);
  }

  /// Takes a test on from its run on one item, and ends its line of the report.
  Outcome finish(TestState state, LoadedKernel::Run run) const {
    if (state.came(Outcome::wants_shape)) {
      try {
        run = launchInShape(state);
      } catch (const UserError& refusal) {
        fmt::print(stderr, "FAIL\nerror: {}\n", refusal.what());
        return Outcome::failed;
      }
    }
    const bool isSkipped = state.came(Outcome::skipped);
    fmt::print(stderr, "{}\n", run.hasFailed() ? "FAIL" : isSkipped ? "SKIP" : "OK");
    try {
      kernel_.report(run);
    } catch (const ErrorsReported&) {
      return Outcome::failed;
    }
    return isSkipped ? Outcome::skipped : Outcome::passed;
  }

  const Target& target_;
  LoadedKernel kernel_;
};

}  // namespace

int runGpuTests(CompileFlags flags) {
  if (!flags.testCommand.empty() || (!flags.testRunner.empty() && !flags.testNoExec)) {
    throw UserError(
        "kzig itself runs tests on a GPU, so it takes no '--test-cmd', and '--test-runner' only with "
        "'--test-no-exec'");
  }
  const std::unique_ptr<device::Device> device =
      device::openDevice(flags.device.empty() ? "sim" : flags.device, flags.waveSize);
  device->chooseTarget(flags.code.target, flags.code.cpu);
  // A report takes its source line from the debug information.
  if (!flags.testNoExec) flags.code.strip = flags.code.strip.value_or(false);
  Job job = makeJob(std::move(flags), Goal::tests);
  if (!job.builtin.target.isGpu()) {
    throw UserError(fmt::format("'--device' needs a GPU target, not {}", job.builtin.target.arch));
  }

  Compilation& compilation = Compilation::analyze(std::move(job));
  emitArtifacts(compilation, outputPaths(compilation.job(), false));
  return compilation.job().flags.testNoExec ? 0 : TestSession(compilation, *device).runAll();
}

}  // namespace kzig::driver
