/// The tests run in batches, each a module with one kernel. A batch that cannot be compiled, or that crashes
/// its driver, is halved until the test to blame stands alone. After a test that loses the device, a new
/// process runs the rest.

#include "driver/gpu_tests.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <exception>

#include "codegen/llvm/module.h"
#include "driver/artifacts.h"
#include "driver/launch_report.h"
#include "driver/loaded_kernel.h"
#include "driver/test_batches.h"
#include "support/activity.h"
#include "support/bug.h"
#include "support/child_process.h"
#include "support/crash.h"
#include "support/format.h"
#include "support/system_fault.h"

namespace kzig::driver {
namespace {

using sema::Test;

/// lib/test_runner.zig has the kernel, and lib/runtime/testing.zig this state.
constexpr const char* kKernel = "kzig_test";
constexpr std::string_view kStateSymbol = "kzig_test_state";

enum class Outcome : uint8_t { passed, skipped, wants_shape, failed };

struct TestState {
  uint32_t index = 0;
  uint32_t outcome = 0;
  device::Triple groups = {};
  device::Triple groupSize = {};
  uint32_t heapTop = 0;
  uint32_t liveBlocks = 0;

  std::span<char> bytes() { return {reinterpret_cast<char*>(this), sizeof *this}; }
  bool came(Outcome wanted) const { return outcome == static_cast<uint32_t>(wanted); }
};

/// How far the tests have come. It outlives a process that crashes, and prints as Zig's own runner does.
class Progress {
 public:
  /// The first test that has no outcome yet.
  uint32_t next() const { return next_; }
  void setTotal(size_t total) { total_ = total; }
  bool isFinished() const { return next_ == total_; }
  bool isInBatch() const { return next_ < batchEnd_; }

  /// Begins a batch at `next()`, and gives its size.
  uint32_t beginBatch(uint32_t largest) {
    const uint32_t size = next_ < suspectsEnd_ ? (suspectsEnd_ - next_ + 1) / 2 : largest;
    batchEnd_ = next_ + size;
    return size;
  }

  /// Gives the batch up. Returns whether that is the fault of the test `next()`, as no other was left in it.
  bool abandonBatch() {
    suspectsEnd_ = std::exchange(batchEnd_, next_);
    return suspectsEnd_ == next_ + 1;
  }

  /// Ends the batch. This process can run no more tests.
  void loseDevice() {
    batchEnd_ = next_;
    isDeviceLost_ = true;
  }
  bool isDeviceLost() const { return isDeviceLost_; }
  void beginProcess() { isDeviceLost_ = false; }

  void beginLine(std::string_view name) {
    if (!std::exchange(isInLine_, true)) fmt::print(stderr, "{}/{} {}...", next_ + 1, total_, name);
  }

  void endLine(Outcome outcome) {
    fmt::print(stderr, "{}\n",
               outcome == Outcome::passed    ? "OK"
               : outcome == Outcome::skipped ? "SKIP"
                                             : "FAIL");
    ++counts_[static_cast<size_t>(outcome)];
    ++next_;
    isInLine_ = false;
  }

  /// Gives the exit status.
  int summarize() const {
    if (count(Outcome::passed) == next_) {
      fmt::print(stderr, "All {} tests passed.\n", next_);
    } else {
      fmt::print(stderr, "{} passed; {} skipped; {} failed.\n", count(Outcome::passed),
                 count(Outcome::skipped), count(Outcome::failed));
    }
    return count(Outcome::failed) == 0 ? 0 : 1;
  }

 private:
  uint32_t count(Outcome outcome) const { return counts_[static_cast<size_t>(outcome)]; }

  size_t total_ = 0;
  uint32_t next_ = 0;
  uint32_t batchEnd_ = 0;
  /// Some test between `next_` and this one brings its batch down.
  uint32_t suspectsEnd_ = 0;
  bool isInLine_ = false;
  bool isDeviceLost_ = false;
  std::array<uint32_t, 4> counts_ = {};
};

/// Some tests, ready to run on a device.
class Batch {
 public:
  Batch(Compilation& compilation, device::Device& device, std::span<const Test> tests, bool isShaped)
      : module_(compilation.program(), compilation.pool(), optionsFor(compilation, tests, isShaped)),
        kernel_(compilation, device, module_, kKernel),
        // A driver for SPIR-V may compile the whole batch when it first runs it.
        crashBlamesTest_(tests.size() == 1 || compilation.job().builtin.target.arch != Arch::spirv64) {}

  LoadedKernel::Run run(Progress& progress, TestState& state, const device::Grid& grid) {
    kernel_.module().writeGlobal(kStateSymbol, state.bytes());
    device::Launch request = {.kernel = kKernel, .grid = grid};
    LoadedKernel::Run run = kernel_.run(request, [&](const LoadedKernel::Run& crashed) {
      if (crashBlamesTest_) conclude(progress, state, crashed);
    });
    if (!run.outcome.isDeviceLost) kernel_.module().readGlobal(kStateSymbol, state.bytes());
    return run;
  }

  /// Ends the line of a test that has run, and says why if it failed.
  void conclude(Progress& progress, const TestState& state, const LoadedKernel::Run& run) const {
    const Outcome ifSound = state.came(Outcome::skipped) ? Outcome::skipped : Outcome::passed;
    const bool leaks = !run.hasFailed() && state.liveBlocks != 0;
    progress.endLine(run.hasFailed() || leaks ? Outcome::failed : ifSound);
    if (run.outcome.isDeviceLost) progress.loseDevice();
    if (leaks) {
      fmt::print(stderr, "error: the test leaked memory; blocks of std.testing.allocator not freed: {}\n",
                 state.liveBlocks);
    }
    try {
      kernel_.report(run);
    } catch (const ErrorsReported&) {  // NOLINT(bugprone-empty-catch): the other tests still run.
    }
  }

 private:
  static codegen::Options optionsFor(const Compilation& compilation, std::span<const Test> tests,
                                     bool isShaped) {
    codegen::Options options = compilation.codegenOptions();
    options.testBatch = {.isShaped = isShaped, .dropsUnusedExports = true};
    for (const Test& test : tests) options.testBatch->tests.push_back(test.function);
    return options;
  }

  codegen::LlvmModule module_;
  LoadedKernel kernel_;
  bool crashBlamesTest_;
};

class TestSession {
 public:
  TestSession(Compilation& compilation, device::Device& device, Progress& progress)
      : compilation_(compilation), device_(device), progress_(progress), tests_(compilation.tests()) {
    progress.setTotal(tests_.size());
  }

  /// Stops early if the device is lost.
  void runAll() {
    while (!progress_.isFinished() && !progress_.isDeviceLost()) {
      beginLine();
      try {
        runBatch();
      } catch (const std::exception&) {
        if (!progress_.abandonBatch()) continue;
        progress_.endLine(Outcome::failed);
        explainCurrentException();
      }
    }
  }

 private:
  const Target& target() const { return compilation_.job().builtin.target; }
  void beginLine() { progress_.beginLine(tests_[progress_.next()].name); }

  void runBatch() {
    const uint32_t first = progress_.next();
    const std::span<const Test> left = std::span(tests_).subspan(first);
    const uint32_t size = progress_.beginBatch(
        target().arch == Arch::spirv64 ? spirvBatchSize(compilation_.program(), left) : left.size());
    Batch batch(compilation_, device_, left.first(size), false);
    while (progress_.isInBatch()) {
      beginLine();
      TestState state = {.index = progress_.next() - first};
      const LoadedKernel::Run run = batch.run(progress_, state, {});
      if (state.came(Outcome::wants_shape)) {
        runInShape(state);
      } else {
        batch.conclude(progress_, state, run);
      }
    }
  }

  void runInShape(const TestState& request) {
    try {
      if (std::ranges::count(request.groups, 0) + std::ranges::count(request.groupSize, 0) != 0) {
        throw UserError("the shape of a test must be at least 1 in each dimension");
      }
      const device::Grid grid =
          device::resolveGrid({.groups = request.groups, .groupSize = request.groupSize}, {}, target());
      Batch alone(compilation_, device_, std::span(tests_).subspan(progress_.next(), 1), true);
      TestState state;
      const LoadedKernel::Run run = alone.run(progress_, state, grid);
      alone.conclude(progress_, state, run);
    } catch (const std::exception&) {
      progress_.endLine(Outcome::failed);
      explainCurrentException();
    }
  }

  void explainCurrentException() const {
    try {
      throw;
    } catch (const codegen::Failure& failure) {
      report(failure.diagnostics, compilation_.job().flags.report);
    } catch (const device::Unsupported& unsupported) {
      reportFault(compilation_, unsupported.fault);
    } catch (const UserError& error) {
      fmt::print(stderr, "error: {}\n", error.what());
    } catch (const std::exception& error) {
      reportBug(Activity::explain(error));
    }
  }

  Compilation& compilation_;
  device::Device& device_;
  Progress& progress_;
  const std::vector<Test> tests_;
};

/// Runs the tests from `progress.next()` on, or with `--test-no-exec` only compiles them.
int compileAndRun(CompileFlags flags, Progress& progress) {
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
  const PerArtifact<std::string> paths = outputPaths(compilation.job(), false);
  const bool runs = !compilation.job().flags.testNoExec;
  const auto isWanted = [&](Artifact artifact) { return !paths[artifact].empty(); };
  if (!runs || std::ranges::any_of(kArtifacts, isWanted)) emitArtifacts(compilation, paths);
  if (!runs) return 0;
  stopReportingCrashes();
  TestSession(compilation, *device, progress).runAll();
  return progress.isDeviceLost() ? 1 : progress.summarize();
}

}  // namespace

int runGpuTests(CompileFlags flags) {
  if (!flags.testCommand.empty() || (!flags.testRunner.empty() && !flags.testNoExec)) {
    throw UserError(
        "kzig itself runs tests on a GPU, so it takes no '--test-cmd', and '--test-runner' only with "
        "'--test-no-exec'");
  }
  Progress& progress = shareWithChildren<Progress>();
  if (flags.testNoExec) return compileAndRun(std::move(flags), progress);
  while (true) {
    progress.beginProcess();
    // A driver does not survive a fork, so each child starts from the sources.
    const std::optional<ExitStatus> end = forkAndWait();
    if (!end) return compileAndRun(std::move(flags), progress);
    if (progress.isDeviceLost()) {
      if (progress.isFinished()) return progress.summarize();
      continue;
    }
    if (!progress.isInBatch()) {
      if (end->signal != 0) throw SystemFault(fmt::format("the tests' process ended with {}", toText(*end)));
      return end->code;
    }
    if (!progress.abandonBatch()) continue;
    progress.endLine(Outcome::failed);
    fmt::print(stderr, "error: compiling or running the test ended its process with {}\n", toText(*end));
  }
}

}  // namespace kzig::driver
