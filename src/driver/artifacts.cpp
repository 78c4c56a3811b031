#include "driver/artifacts.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/c_output.h"
#include "driver/cache.h"
#include "driver/emit.h"
#include "support/bug.h"
#include "support/files.h"

namespace kzig::driver {
namespace {

using Paths = PerArtifact<std::string>;
using Contents = PerArtifact<std::string>;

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

/// All that depends on the sources and flags alone.
Contents produce(Compilation& compilation, const Paths& paths) {
  if (!compilation.job().builtin.usesCBackEnd) return produceWithLlvm(compilation, paths);
  Contents contents;
  if (needsCode(paths)) contents[Artifact::binary] = generateC(compilation);
  return contents;
}

/// Links what `produce` has left unlinked, and writes the files.
void deliver(const Job& job, const Paths& paths, Contents contents, std::vector<std::string> inputs) {
  std::ranges::copy(job.flags.linkerInputs, std::back_inserter(inputs));
  protectInputs(paths, inputs);
  std::string& binary = contents[Artifact::binary];
  if (!paths[Artifact::binary].empty() && !job.flags.emitsC) {
    binary = job.builtin.usesCBackEnd ? compileC(job, binary) : finishWithLlvm(job, std::move(binary));
  }
  if (!paths[Artifact::depfile].empty()) contents[Artifact::depfile] = depfileText(paths, inputs);

  const bool binaryIsExecutable =
      !job.flags.emitsC && (job.builtin.outputMode == OutputMode::exe || job.builtin.isDynamic);
  FileBatch files;
  for (const Artifact artifact : kArtifacts) {
    if (paths[artifact].empty()) continue;
    files.add(paths[artifact], contents[artifact], artifact == Artifact::binary && binaryIsExecutable);
  }
  files.commit();
  if (job.clock) fmt::print(stderr, "{}", job.clock->report());
}

/// The working folder is no part of the key: an entry names its inputs as the command line did, and they are
/// read again from wherever kzig now runs. The main file's full path keeps projects from sharing one entry.
Cache cacheOf(const Job& job) {
  const CompileFlags& flags = job.flags;
  return {flags.cacheDir.empty() ? findGlobalCache(flags.globalCacheDir) : flags.cacheDir,
          fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}", '\0', canonicalPath(flags.modules[0].rootPath),
                      job.libraries.zig, job.libraries.kzig, builtinSource(job.builtin), flags.spelling)};
}

}  // namespace

bool needsCode(const Paths& paths) {
  return std::ranges::any_of(kArtifacts, [&](Artifact artifact) {
    return artifact != Artifact::depfile && !paths[artifact].empty();
  });
}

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
