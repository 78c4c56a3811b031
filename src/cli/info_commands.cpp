// The commands that describe kzig itself. Those with several answers print ZON, as Zig's do.

#include <algorithm>

#include "cli/commands.h"
#include "cli/report.h"
#include "codegen/llvm/host_cpu.h"
#include "compiler/directories.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/process.h"
#include "support/text.h"
#include "support/version.h"
#include "target/arch_table.h"
#include "target/builtin_module.h"
#include "target/chips.h"
#include "target/query.h"

namespace kzig::cli {
namespace {

/// Writes one ZON struct, a field or an item to a line.
class ZonWriter {
 public:
  void string(std::string_view field, std::string_view value) {
    line(fmt::format(".{} = {},", quoteIdentifier(field), quoteString(value)));
  }

  void strings(std::string_view field, std::span<const std::string_view> values) {
    nested(field, [&] {
      for (const std::string_view value : values) line(quoteString(value) + ",");
    });
  }

  template <typename WriteFields>
  void nested(std::string_view field, const WriteFields& writeFields) {
    line(fmt::format(".{} = .{{", quoteIdentifier(field)));
    ++depth_;
    writeFields();
    --depth_;
    line("},");
  }

  std::string finish() const { return fmt::format(".{{\n{}}}\n", text_); }

 private:
  void line(std::string_view text) { text_.append(4 * depth_, ' ').append(text).push_back('\n'); }

  std::string text_;
  size_t depth_ = 1;
};

Target hostTarget() { return resolveTarget({}, codegen::detectHostCpu); }

std::vector<std::string_view> namesOf(const ChipFamily& family, const FeatureSet& set) {
  std::vector<std::string_view> names;
  for (uint32_t index = 0; index < family.features.size(); ++index) {
    if (set.contains(index)) names.push_back(family.features[index].name);
  }
  return names;
}

void addOnce(std::vector<std::string_view>& names, std::string_view name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

void writeTripleParts(ZonWriter& zon) {
  std::vector<std::string_view> archs;
  std::vector<std::string_view> systems;
  std::vector<std::string_view> abis;
  for (const Platform& platform : platforms()) {
    addOnce(archs, toText(platform.arch));
    addOnce(systems, toText(platform.os));
    for (const Abi abi : platform.abis) addOnce(abis, toText(abi));
  }
  zon.strings("arch", archs);
  zon.strings("os", systems);
  zon.strings("abi", abis);
}

void writeChips(ZonWriter& zon, Arch arch) {
  const ChipFamily& family = chipFamily(arch);
  zon.nested(toText(arch), [&] {
    for (const std::string_view chip : supportedChips(arch)) {
      zon.strings(chip, namesOf(family, family.featuresOf(*family.findChip(chip))));
    }
  });
}

void writeHost(ZonWriter& zon) {
  const Target host = hostTarget();
  zon.string("triple", host.triple());
  zon.nested("cpu", [&] {
    zon.string("arch", host.archName());
    zon.string("name", host.chip);
    zon.strings("features", namesOf(chipFamily(host.arch), host.features));
  });
  zon.string("os", toText(host.os));
  zon.string("abi", toText(host.abi));
}

}  // namespace

void expectNoMore(Arguments& arguments) {
  if (!arguments.empty()) throw Failure(fmt::format("unexpected argument '{}'", arguments.peek()));
}

int targetsCommand(Arguments& arguments) {
  expectNoMore(arguments);
  ZonWriter zon;
  writeTripleParts(zon);
  zon.nested("cpus", [&] {
    for (const ArchInfo& info : archs()) writeChips(zon, info.arch);
  });
  zon.nested("cpu_features", [&] {
    for (const ArchInfo& info : archs()) zon.strings(info.name, featureNames(info.arch));
  });
  zon.nested("native", [&] { writeHost(zon); });
  printResult(zon.finish());
  return 0;
}

int envCommand(Arguments& arguments) {
  expectNoMore(arguments);
  const compiler::Libraries libraries = compiler::findLibraries("");
  ZonWriter zon;
  zon.string("zig_exe", binaryPath());
  zon.string("lib_dir", libraries.zig);
  zon.string("std_dir", libraries.zig + "/std");
  zon.string("global_cache_dir", compiler::findGlobalCache(""));
  zon.string("version", kZigVersion);
  zon.string("target", hostTarget().triple());
  zon.string("kzig_version", kzigVersion());
  zon.string("kzig_lib_dir", libraries.kzig);
  printResult(zon.finish());
  return 0;
}

int versionCommand(Arguments& arguments) {
  expectNoMore(arguments);
  // Tools that parse `zig version` read the language's release, and skip what follows the plus sign.
  printResult(fmt::format("{}+kzig.{}\n", kZigVersion, kzigVersion()));
  return 0;
}

}  // namespace kzig::cli
