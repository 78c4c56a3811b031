#include "compiler/options.h"

#include <algorithm>

#include "support/failure.h"
#include "support/format.h"
#include "support/spelling.h"
#include "support/split_join.h"
#include "target/query.h"

namespace kzig::compiler {
namespace {

/// Each mode, with the name that it had in earlier versions of Zig.
constexpr auto kModes = std::to_array<std::pair<OptimizeMode, std::string_view>>({
    {OptimizeMode::debug, "Debug"},
    {OptimizeMode::safe, "ReleaseSafe"},
    {OptimizeMode::fast, "ReleaseFast"},
    {OptimizeMode::small, "ReleaseSmall"},
});

}  // namespace

std::vector<std::string_view> gpuChoices() {
  std::vector<std::string_view> choices = {"sim", "cuda", "vulkan", "opencl"};
  for (const Arch arch : {Arch::nvptx64, Arch::amdgcn})
    std::ranges::copy(supportedChips(arch), std::back_inserter(choices));
  return choices;
}

std::vector<std::string_view> optimizeModeNames() {
  std::vector<std::string_view> names;
  names.reserve(kModes.size());
  for (const auto& [mode, oldName] : kModes) names.push_back(toText(mode));
  return names;
}

OptimizeMode parseOptimizeMode(std::string_view name) {
  std::vector<std::string_view> spellings;
  for (const auto& [mode, oldName] : kModes) {
    if (name == toText(mode) || name == oldName) return mode;
    spellings.insert(spellings.end(), {toText(mode), oldName});
  }
  throw Failure(fmt::format("unrecognized optimization mode '{}'{}; the choices are {}", name,
                            didYouMean(name, spellings), join(optimizeModeNames(), ", ")));
}

void checkUserOptions(const Options& options) {
  for (const auto& [name, value] : options.userOptions) {
    const std::string& first = std::ranges::find(options.userOptions, name, &UserOption::name)->value;
    if (first != value)
      throw Failure(fmt::format("'-D{}' is given twice, as '{}' and as '{}'", name, first, value));
  }
}

void checkOptionsAreRead(const Options& options, const std::set<std::string>& read) {
  const std::vector<std::string_view> names(read.begin(), read.end());
  for (const auto& [name, value] : options.userOptions) {
    if (read.contains(name)) continue;
    throw Failure(fmt::format("'-D{}={}' has no effect: no call of 'gpu.option' reads '{}'{}", name, value,
                              name, didYouMean(name, names)));
  }
}

}  // namespace kzig::compiler
