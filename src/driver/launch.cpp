// `kzig launch`: compiles a file, and runs one of its kernels on a device.

#include <algorithm>

#include "air/program.h"
#include "codegen/llvm/module.h"
#include "device/arguments.h"
#include "device/drivers/catalog.h"
#include "driver/artifacts.h"
#include "driver/commands.h"
#include "driver/compile.h"
#include "driver/launch_outputs.h"
#include "driver/launch_report.h"
#include "driver/loaded_kernel.h"
#include "driver/progress.h"
#include "pool/pool.h"
#include "support/bug.h"
#include "support/format.h"
#include "support/spelling.h"
#include "support/split_join.h"

namespace kzig::driver {
namespace {

struct LaunchFlags {
  CompileFlags compile = {};
  std::string kernel = {};
  std::string device = "sim";
  device::GridRequest grid = {};
  uint32_t dynamicShared = 0;
  std::optional<uint32_t> waveSize = {};
  bool showsTime = false;
  std::string outputFolder = {};
  std::vector<device::NamedValue> values = {};
};

device::Triple parseTriple(std::string_view flag, std::string_view value) {
  device::Triple triple = {1, 1, 1};
  const std::vector<std::string_view> parts = split(value, ',');
  if (parts.size() > triple.size()) {
    throw UserError(fmt::format("expected at most 3 numbers after '{}', found '{}'", flag, value));
  }
  std::ranges::transform(parts, triple.begin(),
                         [&](std::string_view part) { return parseCount(flag, part); });
  if (std::ranges::count(triple, 0) != 0) {
    throw UserError(fmt::format("expected numbers from 1 up after '{}', found '{}'", flag, value));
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
    throw UserError(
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

Job makeLaunchJob(CompileFlags flags, const device::Device& device) {
  device.chooseTarget(flags.code.target, flags.code.cpu);
  // A report takes its source line from the debug information.
  flags.code.strip = flags.code.strip.value_or(false);
  Job job = makeJob(std::move(flags), Goal::object);
  if (!job.builtin.target.isGpu()) {
    throw UserError(
        fmt::format("kernels need a GPU target, such as nvptx64-cuda, not {}", job.builtin.target.arch));
  }
  return job;
}

const Function& findKernel(const air::Program& program, std::string_view name) {
  std::vector<std::string_view> kernels;
  for (const air::Export& entry : program.exports) {
    if (entry.function == nullptr) continue;
    if (entry.function->type.signature().convention.kind != CallingConvention::Kind::kernel) continue;
    if (entry.link.name == name) return *entry.function;
    kernels.push_back(entry.link.name.text());
  }
  if (kernels.empty())
    throw UserError("the file has no kernel; that is an 'export fn' with 'callconv(.kernel)'");
  const std::string problem = name.empty()
                                  ? "expected a kernel's name"
                                  : fmt::format("no kernel named '{}'{}", name, didYouMean(name, kernels));
  throw UserError(fmt::format("{}; the file has: {}", problem, join(kernels, ", ")));
}

LoadedKernel::Run runWithProgress(LoadedKernel& kernel, device::Launch& launch) {
  Progress progress(launch.kernel, device::volume(launch.grid.groups));
  launch.startedGroups = &progress.startedGroups;
  return kernel.run(launch);
}

}  // namespace

int launchCommand(Arguments& arguments) {
  const LaunchFlags flags = readFlags(arguments);
  const std::unique_ptr<device::Device> device = device::openDevice(flags.device, flags.waveSize);
  Compilation& compilation = Compilation::analyze(makeLaunchJob(flags.compile, *device));
  const Job& job = compilation.job();
  const Function& kernel = findKernel(compilation.program(), flags.kernel);
  device::Launch launch = {
      .kernel = flags.kernel,
      .grid = resolveGrid(flags.grid, kernel.type.signature().convention.groupSize, job.builtin.target),
      .dynamicShared = flags.dynamicShared,
  };
  device::BoundArguments bound = bindArguments(compilation.pool(), kernel, flags.values);
  const PerArtifact<std::string> artifacts = outputPaths(job, false);
  checkOutputs(flags.outputFolder, artifacts, bound, compilation.inputs());
  emitArtifacts(compilation, artifacts);
  launch.arguments = std::move(bound.arguments);

  LoadedKernel loaded(compilation, *device, launch.kernel);
  const LoadedKernel::Run run = runWithProgress(loaded, launch);
  loaded.report(run);
  deliverBuffers(flags.outputFolder, {std::move(launch.arguments), std::move(bound.sources)});
  if (flags.showsTime) printResult(fmt::format("time: {:.3f} ms\n", run.outcome.seconds * 1000));
  return 0;
}

std::vector<FlagSection> launchFlagSections() {
  std::vector<FlagSection> sections = compileFlagSections();
  sections.insert(sections.begin(), sectionOf("Launch", kLaunchFlags));
  return sections;
}

std::vector<std::string_view> deviceChoices(std::string_view /*target*/) {
  return device::drivers::deviceNames();
}

int devicesCommand(Arguments& arguments) {
  expectNoMore(arguments);
  printResult(device::drivers::listDevices());
  return 0;
}

}  // namespace kzig::driver
