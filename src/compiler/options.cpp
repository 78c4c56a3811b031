#include "compiler/options.h"

#include "support/failure.h"
#include "support/format.h"
#include "support/spelling.h"
#include "support/split_join.h"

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

}  // namespace kzig::compiler
