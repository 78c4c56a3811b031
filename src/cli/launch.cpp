// `kzig launch`: compiles a file, and runs one of its kernels on a device.

#include <algorithm>

#include "cli/buffers/arguments.h"
#include "cli/commands.h"
#include "cli/launch_outputs.h"
#include "cli/loaded_kernel.h"
#include "cli/progress.h"
#include "compiler/kernel_info.h"
#include "pool/pool.h"
#include "runtime/arguments.h"
#include "runtime/drivers/catalog.h"
#include "sim/simulator.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/split_join.h"

namespace kzig::cli {
namespace {

struct LaunchFlags {
  CompileFlags compile = {};
  std::string kernel = {};
  std::string device = "sim";
  runtime::GridRequest grid = {};
  uint32_t dynamicShared = 0;
  std::optional<uint32_t> waveSize = {};
  bool showsTime = false;
  std::string outputFolder = {};
  std::vector<NamedValue> values = {};
};

runtime::Triple parseTriple(std::string_view flag, std::string_view value) {
  runtime::Triple triple = {1, 1, 1};
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > triple.size()) {
    throw Failure(fmt::format("expected at most 3 numbers after '{}', found '{}'", flag, value));
  }
  std::ranges::transform(parts, triple.begin(),
                         [&](std::string_view part) { return parseCount(flag, part); });
  if (std::ranges::count(triple, 0) != 0) {
    throw Failure(fmt::format("expected numbers from 1 up after '{}', found '{}'", flag, value));
  }
  return triple;
}

using Text = std::string_view;

constexpr auto kLaunchFlags = std::to_array<Flag<LaunchFlags>>({
    {{"--device", Takes::value, "NAME", "Where to run: sim (default), or cuda, hip, vulkan or opencl[:N]",
      deviceChoices},
     [](LaunchFlags& flags, Text value) { flags.device = value; }},
    {{"--groups", Takes::value, "X[,Y,Z]", "How many groups to run"},
     [](LaunchFlags& flags, Text value) { flags.grid.groups = parseTriple("--groups", value); }},
    {{"--items", Takes::value, "X[,Y,Z]", "Or how many items, rounded up to whole groups"},
     [](LaunchFlags& flags, Text value) { flags.grid.items = parseTriple("--items", value); }},
    {{"--group-size", Takes::value, "X[,Y,Z]", "The items in a group, unless the kernel fixes that"},
     [](LaunchFlags& flags, Text value) { flags.grid.groupSize = parseTriple("--group-size", value); }},
    {{"--shared", Takes::value, "BYTES", "Dynamic shared memory for each group"},
     [](LaunchFlags& flags, Text value) { flags.dynamicShared = parseCount("--shared", value); }},
    {{"--stack", Takes::value, "BYTES", "The stack of each item (default: what the kernel needs)"},
     [](LaunchFlags& flags, Text value) { flags.compile.stackBytes = parseCount("--stack", value); }},
    {{"--wave-size", Takes::value, "N", "The simulator's wave size on SPIR-V targets (default: 32)"},
     [](LaunchFlags& flags, Text value) { flags.waveSize = parseCount("--wave-size", value); }},
    {{"--time", Takes::nothing, "", "Print how long the kernel ran"},
     [](LaunchFlags& flags, Text /*none*/) { flags.showsTime = true; }},
    {{"--out", Takes::value, "DIR", "Save each writable buffer as DIR/NAME.npy, instead of a summary"},
     [](LaunchFlags& flags, Text value) { flags.outputFolder = value; }},
});

/// `words` are those that are no flag, .zig file or NAME=VALUE. Only the kernel's name should be left.
void setKernel(LaunchFlags& flags, std::span<const std::string_view> words) {
  if (words.empty()) return;
  // The first was meant as the source, and this says why it is none.
  if (flags.compile.modules.empty()) addInputFile(flags.compile, words[0]);
  if (words.size() > 1) {
    throw Failure(
        fmt::format("expected NAME=VALUE after the kernel's name '{}', found '{}'", words[0], words[1]));
  }
  flags.kernel = words[0];
}

LaunchFlags readFlags(Arguments& arguments) {
  LaunchFlags flags;
  std::vector<std::string_view> otherWords;
  while (!arguments.empty()) {
    if (arguments.takeFlag(kLaunchFlags, flags) || takeCompileFlag(arguments, flags.compile)) continue;
    const std::string_view word = arguments.takePositional();
    const size_t equals = word.find('=');
    // The path of the source, which comes before the kernel's name, may hold an `=`.
    if (word.ends_with(".zig") && (equals == std::string_view::npos || otherWords.empty())) {
      addInputFile(flags.compile, word);
    } else if (equals != std::string_view::npos) {
      flags.values.push_back({std::string(word.substr(0, equals)), std::string(word.substr(equals + 1))});
    } else {
      otherWords.push_back(word);
    }
  }
  setKernel(flags, otherWords);
  return flags;
}

Job makeLaunchJob(compiler::Options options, const runtime::Device& device) {
  device.chooseTarget(options.code.target, options.code.cpu);
  return makeKernelJob(std::move(options));
}

runtime::LaunchResult runWithProgress(LoadedKernel& kernel, runtime::Launch launch) {
  Progress progress(launch.kernel->name, runtime::volume(launch.grid.groups));
  launch.startedGroups = &progress.startedGroups;
  return kernel.run(std::move(launch));
}

/// The arguments point into `bound`.
std::vector<runtime::Argument> upload(runtime::Device& device, std::span<const BoundArgument> bound) {
  std::vector<runtime::Argument> arguments;
  for (const BoundArgument& argument : bound) {
    if (!argument.isBuffer) {
      arguments.push_back({.bytes = argument.bytes});
      continue;
    }
    const uint64_t size = argument.bytes.size();
    arguments.push_back({.buffer = device.allocate(size, fmt::format("'{}'", argument.name)), .size = size});
    arguments.back().buffer->write(0, argument.bytes);
  }
  return arguments;
}

int compileAndLaunch(const LaunchFlags& flags) {
  const std::unique_ptr<runtime::Device> device = sim::openDevice(flags.device, flags.waveSize);
  Compilation& compilation = analyze(makeLaunchJob(flags.compile.options(), *device), flags.compile);
  const Job& job = compilation.job();
  const Function& kernel = compiler::findKernel(compilation.program(), flags.kernel);
  const runtime::Grid grid =
      resolveGrid(flags.grid, kernel.type.signature().convention.groupSize, job.builtin.target);
  std::vector<BoundArgument> bound = bindArguments(compilation.pool(), kernel, flags.values);
  const PerArtifact<std::string> artifacts = outputPaths(job, false);
  checkOutputs(flags.outputFolder, artifacts, bound, compilation.inputs());
  emitArtifacts(compilation, artifacts, flags.compile);

  LoadedKernel loaded(compilation, *device, flags.compile, flags.kernel);
  const std::vector<runtime::Argument> arguments = upload(*device, bound);
  runtime::Launch launch = prepareLaunch(loaded.info(), grid, arguments);
  launch.dynamicShared = flags.dynamicShared;
  const runtime::LaunchResult result = runWithProgress(loaded, std::move(launch));
  loaded.show(result);
  if (result.hasFailed()) return 1;

  for (size_t index = 0; index < bound.size(); ++index) {
    if (bound[index].isWritable) arguments[index].buffer->read(0, bound[index].bytes);
  }
  deliverBuffers(flags.outputFolder, std::move(bound));
  if (flags.showsTime) printResult(fmt::format("time: {:.3f} ms\n", result.outcome.seconds * 1000));
  return 0;
}

}  // namespace

int launchCommand(Arguments& arguments) {
  const LaunchFlags flags = readFlags(arguments);
  return reportingFailure(flags.compile.report, [&] { return compileAndLaunch(flags); });
}

std::vector<FlagSection> launchFlagSections() {
  std::vector<FlagSection> sections = compileFlagSections();
  sections.insert(sections.begin(), sectionOf("Launch", kLaunchFlags));
  return sections;
}

std::vector<std::string_view> deviceChoices(std::string_view /*target*/) {
  return runtime::drivers::deviceNames();
}

int devicesCommand(Arguments& arguments) {
  expectNoMore(arguments);
  printResult(runtime::drivers::listDevices());
  return 0;
}

}  // namespace kzig::cli
