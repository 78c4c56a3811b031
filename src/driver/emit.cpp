#include "driver/emit.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/cache.h"
#include "driver/compiler_rt.h"
#include "driver/kernel_info.h"
#include "link/link.h"
#include "support/bug.h"
#include "support/files.h"

namespace kzig::driver {
namespace {

using Paths = PerArtifact<std::string>;
using Contents = PerArtifact<std::string>;

/// Leaves the binary as an object, still to be linked.
Contents generate(codegen::LlvmModule& module, const Paths& paths, Compilation& compilation) {
  const Job& job = compilation.job();
  using Use = codegen::LlvmModule::Use;
  const auto wants = [&](Artifact artifact) { return !paths[artifact].empty(); };
  Contents contents;
  const StageClock::Stage optimising(job.clock.get(), "optimiser");
  module.optimize();
  const StageClock::Stage generating(job.clock.get(), "machine code");
  if (wants(Artifact::llvm_ir)) contents[Artifact::llvm_ir] = module.irText();
  if (wants(Artifact::llvm_bitcode)) contents[Artifact::llvm_bitcode] = module.bitcode();
  if (wants(Artifact::header) || wants(Artifact::kernel_info)) {
    const ModuleInfo info = describeModule(job.name, compilation.program(), compilation.pool(), module);
    if (wants(Artifact::header)) contents[Artifact::header] = toHeader(info);
    if (wants(Artifact::kernel_info)) contents[Artifact::kernel_info] = toJson(info);
  }
  const bool binaryIsAssembly = job.builtin.target.arch == Arch::nvptx64 && wants(Artifact::assembly);
  if (wants(Artifact::assembly)) {
    const bool isLastUse = binaryIsAssembly || !wants(Artifact::binary);
    contents[Artifact::assembly] = module.assembly(isLastUse ? Use::consume : Use::preserve);
  }
  if (wants(Artifact::binary)) {
    contents[Artifact::binary] =
        binaryIsAssembly ? contents[Artifact::assembly] : module.object(Use::consume);
  }
  return contents;
}

/// Linked outputs need `compiler_rt`; an archive has it only on request. GPU code brings its own routines.
std::vector<link::Input> runtimeObjects(const Job& job, bool byDefault) {
  if (job.builtin.target.isGpu() || !job.flags.compilerRt.value_or(byDefault)) return {};
  return {{.name = "compiler_rt.o", .bytes = compilerRtObject(job)}};
}

std::string linkBinary(const Job& job, std::string object) {
  const BuiltinOptions& builtin = job.builtin;
  if (builtin.outputMode == OutputMode::obj) return object;

  const StageClock::Stage stage(job.clock.get(), "link");
  const bool isLibrary = builtin.outputMode == OutputMode::lib;
  std::vector<link::Input> objects;
  objects.push_back({.name = job.name + ".o", .bytes = std::move(object)});
  if (isLibrary && !builtin.isDynamic) {
    std::ranges::move(runtimeObjects(job, false), std::back_inserter(objects));
    return link::archive(objects);
  }
  return link::link({
      .target = builtin.target,
      .product = isLibrary ? link::Product::shared_library : link::Product::executable,
      .objects = std::move(objects),
      .runtime = runtimeObjects(job, true),
      .paths = job.flags.linkerInputs,
      .libraries = job.flags.libraries,
      .libraryDirectories = job.flags.libraryDirectories,
      .soname = isLibrary && !builtin.target.isGpu() ? fmt::format("lib{}.so", job.name) : "",
      .linkLibc = builtin.linkLibc,
      .isPositionIndependent = builtin.positionIndependentExecutable,
      .hasEntry = job.flags.hasEntry,
      .exportsSymbols = job.flags.exportsSymbols,
      .strip = builtin.strip,
  });
}

std::string escapeForMake(std::string_view path) {
  if (path.find('\n') != std::string_view::npos)
    throw UserError("a depfile cannot name a path that holds a newline");
  std::string escaped;
  for (const char byte : path) {
    if (byte == ' ' || byte == '\t' || byte == '#' || byte == ':') escaped += '\\';
    if (byte == '$') escaped += '$';
    escaped += byte;
  }
  return escaped;
}

/// A Make rule by which the other outputs depend on all inputs. With no other output, the depfile itself
/// does.
std::string depfileText(const Paths& paths, std::span<const std::string> inputs) {
  std::string rule;
  for (const Artifact artifact : kArtifacts) {
    if (artifact == Artifact::depfile || paths[artifact].empty()) continue;
    rule += (rule.empty() ? "" : " ") + escapeForMake(paths[artifact]);
  }
  if (rule.empty()) rule = escapeForMake(paths[Artifact::depfile]);
  rule += ':';
  for (const std::string& input : inputs) rule += " \\\n  " + escapeForMake(input);
  return rule + '\n';
}

void protectInputs(const Paths& paths, std::span<const std::string> inputs) {
  for (const Artifact artifact : kArtifacts) {
    const std::string& path = paths[artifact];
    if (!isFile(path)) continue;
    if (std::ranges::any_of(inputs, [&](const std::string& input) { return isSameFile(path, input); })) {
      throw UserError(fmt::format("the output '{}' would overwrite an input", path));
    }
  }
}

bool needsCode(const Paths& paths) {
  return std::ranges::any_of(kArtifacts, [&](Artifact artifact) {
    return artifact != Artifact::depfile && !paths[artifact].empty();
  });
}

/// Whether the link reads no file, so that its result can be cached with the rest.
bool linksOwnCodeOnly(const Job& job) {
  return job.builtin.target.isGpu() && job.flags.linkerInputs.empty() && job.flags.libraries.empty();
}

/// All that depends on the sources and flags alone.
Contents produce(Compilation& compilation, const Paths& paths) {
  const Job& job = compilation.job();
  if (!needsCode(paths)) {
    // Much of what SPIR-V cannot do is found while lowering.
    if (job.builtin.target.arch == Arch::spirv64) compilation.withLlvmModule([](codegen::LlvmModule&) {});
    return {};
  }
  Contents contents = compilation.withLlvmModule(
      [&](codegen::LlvmModule& module) { return generate(module, paths, compilation); });
  if (!paths[Artifact::binary].empty() && linksOwnCodeOnly(job)) {
    contents[Artifact::binary] = linkBinary(job, std::move(contents[Artifact::binary]));
  }
  return contents;
}

/// Links what `produce` has left unlinked, and writes the files.
void deliver(const Job& job, const Paths& paths, Contents contents, std::vector<std::string> inputs) {
  std::ranges::copy(job.flags.linkerInputs, std::back_inserter(inputs));
  protectInputs(paths, inputs);
  if (!paths[Artifact::binary].empty() && !linksOwnCodeOnly(job)) {
    contents[Artifact::binary] = linkBinary(job, std::move(contents[Artifact::binary]));
  }
  if (!paths[Artifact::depfile].empty()) contents[Artifact::depfile] = depfileText(paths, inputs);

  const bool binaryIsExecutable = job.builtin.outputMode == OutputMode::exe || job.builtin.isDynamic;
  FileBatch files;
  for (const Artifact artifact : kArtifacts) {
    if (paths[artifact].empty()) continue;
    files.add(paths[artifact], contents[artifact], artifact == Artifact::binary && binaryIsExecutable);
  }
  files.commit();
  if (job.clock) fmt::print(stderr, "{}", job.clock->report());
}

Cache cacheOf(const Job& job) {
  const CompileFlags& flags = job.flags;
  return {flags.cacheDir.empty() ? findGlobalCache(flags.globalCacheDir) : flags.cacheDir,
          fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}", '\0', canonicalPath("."), job.libraries.zig,
                      job.libraries.kzig, builtinSource(job.builtin), flags.spelling)};
}

}  // namespace

void emitArtifacts(Compilation& compilation, const Paths& paths) {
  deliver(compilation.job(), paths, produce(compilation, paths), compilation.inputs());
}

void buildArtifacts(const Job& job, const Paths& paths) {
  const bool watchesCompiler = job.flags.verboseAir || job.flags.timeReport;
  if (watchesCompiler || !needsCode(paths)) {
    emitArtifacts(Compilation::analyze(job), paths);
    return;
  }

  const Cache cache = cacheOf(job);
  std::optional<Cache::Entry> entry = cache.find();
  if (!entry) {
    Compilation& compilation = Compilation::analyze(job);
    Contents made = produce(compilation, paths);
    entry = {compilation.inputs(), compilation.inputHashes(), {}};
    for (const Artifact artifact : kArtifacts) entry->results.push_back(std::move(made[artifact]));
    // A result from the cache would come without its warnings.
    if (!compilation.hasWarned()) cache.store(*entry);
  }
  Contents contents;
  for (size_t index = 0; index < kArtifacts.size(); ++index)
    contents[kArtifacts[index]] = std::move(entry->results[index]);
  deliver(job, paths, std::move(contents), std::move(entry->inputs));
}

}  // namespace kzig::driver
