#include "reference/stages.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "abi/json.h"
#include "support/failure.h"
#include "support/split_join.h"

namespace kzig::reference {
namespace {

/// A listing is cut off after this many lines.
constexpr size_t kMaxLines = 120;

std::string_view withoutIndent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

/// The lines that `keeps` accepts, which it sees without their indentation. Tabs become spaces.
template <typename Keeps>
std::string filterLines(std::string_view text, Keeps keeps) {
  std::string kept;
  for (const std::string_view line : linesOf(text)) {
    const std::string_view content = withoutIndent(line);
    if (content.empty() || !keeps(content)) continue;
    kept += line.starts_with('\t') ? "    " + join(split(content, '\t'), " ") : std::string(line);
    kept += '\n';
  }
  return kept;
}

std::string ptxExcerpt(std::string_view assembly) {
  return filterLines(assembly, [](std::string_view line) {
    return !line.starts_with("//") && !line.starts_with(".version") && !line.starts_with(".target") &&
           !line.starts_with(".address_size") && !line.starts_with(".reg ");
  });
}

/// Instructions and labels.
std::string amdgcnExcerpt(std::string_view assembly) {
  return filterLines(assembly.substr(0, assembly.find(".amdgpu_metadata")), [](std::string_view line) {
    return !line.starts_with('.') || line.starts_with(".LBB");
  });
}

/// Capabilities and functions. The names of the types, constants and variables between them speak for
/// themselves.
std::string spirvExcerpt(std::string_view assembly) {
  bool isInFunctions = false;
  return filterLines(assembly, [&](std::string_view line) {
    isInFunctions |= line.find("= OpFunction ") != std::string_view::npos;
    return isInFunctions || line.starts_with("OpCapability") || line.starts_with("OpExecutionMode");
  });
}

/// The entry point.
std::string dxilExcerpt(std::string_view assembly) {
  bool isInFunction = false;
  return filterLines(assembly, [&](std::string_view line) {
    isInFunction |= line.starts_with("define ");
    return std::exchange(isInFunction, isInFunction && line != "}");
  });
}

std::string wgslExcerpt(std::string_view text) {
  return filterLines(text, [](std::string_view line) { return !line.starts_with("//"); });
}

/// Flags that fix what a launch of the example's first kernel would choose.
std::vector<std::string> launchChoices(const abi::ModuleInfo& info) {
  const abi::KernelInfo& kernel = info.kernels.at(0);
  std::vector<std::string> flags = {"--kernel", kernel.name};
  if (!kernel.groupSize) flags.insert(flags.end(), {"--group-size", "64"});
  if (kernel.usesDynamicShared) flags.insert(flags.end(), {"--shared", "256"});
  return flags;
}

Block listing(std::string title, std::string_view text) {
  std::vector<std::string_view> lines = linesOf(text);
  const size_t total = lines.size();
  lines.resize(std::min(total, kMaxLines));
  std::string shown = join(lines, "\n") + '\n';
  if (total > kMaxLines) shown += fmt::format("... ({} lines in all)\n", total);
  return {.kind = Block::Kind::code, .text = std::move(shown), .title = std::move(title)};
}

}  // namespace

const std::array<GpuTarget, 6> kGpuTargets = {{
    {"nvptx64-cuda", "sm_90", "PTX", ptxExcerpt},
    {"amdgcn-amdhsa", "gfx1100", "AMD assembly", amdgcnExcerpt},
    {"spirv64-vulkan", "", "SPIR-V", spirvExcerpt},
    {"spirv64-opencl", "", "SPIR-V", spirvExcerpt},
    {"dxil-direct3d", "", "DXIL", dxilExcerpt, true},
    {"wgsl-webgpu", "", "WGSL", wgslExcerpt, true},
}};

std::vector<std::string> GpuTarget::flags() const {
  if (chip.empty()) return {"-target", std::string(name)};
  return {"-target", std::string(name), "-mcpu", std::string(chip)};
}

std::vector<Block> listStages(const Workshop& workshop, const std::string& folder, std::string_view origin) {
  const auto outputOf = [&](std::vector<std::string> arguments) {
    arguments.emplace_back(kExampleFile);
    Outcome outcome = workshop.kzig(folder, std::move(arguments));
    if (outcome.status.succeeded()) return std::move(outcome.output);
    throw Failure(fmt::format("{}: the example does not compile:\n{}", origin, outcome.output));
  };
  std::vector<std::string> choices;
  const auto compile = [&](const GpuTarget& target, const char* outputFlag) {
    std::vector<std::string> arguments = target.flags();
    if (target.hasBindings) std::ranges::copy(choices, std::back_inserter(arguments));
    arguments.insert(arguments.begin(), {"build-obj", "-O", "fast", "-fstrip", "-fno-emit-bin", outputFlag});
    return outputOf(std::move(arguments));
  };

  choices = launchChoices(abi::fromJson(compile(kGpuTargets.front(), "-femit-kernel-info=/dev/stdout")));

  std::vector<Block> stages;
  stages.push_back(listing("ZIR", outputOf({"ast-check", "-t"})));
  const std::string air = compile(kGpuTargets.front(), "--verbose-air");
  stages.push_back(listing("AIR", filterLines(air, [](std::string_view /*line*/) { return true; })));
  for (const GpuTarget& target : kGpuTargets) {
    const std::string title =
        fmt::format("{} for {}", target.language, target.chip.empty() ? target.name : target.chip);
    stages.push_back(listing(title, target.excerpt(compile(target, "-femit-asm=/dev/stdout"))));
  }
  return stages;
}

}  // namespace kzig::reference
