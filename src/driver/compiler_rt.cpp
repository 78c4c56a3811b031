#include "driver/compiler_rt.h"

#include <fmt/core.h>

#include "driver/compile.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/process.h"
#include "support/split_join.h"

namespace kzig::driver {
namespace {

/// One object suits every kind of output and every mode.
Job compilerRtJob(const Job& user) {
  return {
      .flags = {.modules = {{.name = "compiler_rt",
                             .rootPath = joinPath(user.libraries.zig, "compiler_rt.zig")}},
                .report = user.flags.report},
      .builtin = {.target = user.builtin.target,
                  .optimize = OptimizeMode::fast,
                  .unwindTables = true,
                  .positionIndependentCode = true,
                  .strip = true},
      .name = "compiler_rt",
      .libraries = user.libraries,
      .isRuntimeLibrary = true,
  };
}

/// Covers all that decides the object but the text of its sources.
uint64_t cacheKey(const Job& job) {
  return hashBytes(executableBuildId() + builtinSource(job.builtin) + job.libraries.zig);
}

/// A hash of the files' present contents, then their paths. Each ends in a NUL, which no path contains.
template <typename Paths>
std::string manifestOf(const Paths& paths) {
  uint64_t hash = 0;
  std::string list;
  for (const std::string_view name : paths) {
    const std::string path(name);
    hash = hashMix(hash, isFile(path) ? hashBytes(readFile(path)) : 0);
    list.append(path).push_back('\0');
  }
  return fmt::format("{:016x}{}{}", hash, '\0', list);
}

bool isUpToDate(const std::string& manifestPath) {
  if (!isFile(manifestPath)) return false;
  const std::string manifest = readFile(manifestPath);
  const std::vector<std::string_view> fields = split(manifest, '\0');
  return fields.size() > 2 && manifest == manifestOf(std::span(fields).subspan(1, fields.size() - 2));
}

}  // namespace

std::string compilerRtObject(const Job& job) {
  if (const auto prebuilt = environmentVariable("KZIG_COMPILER_RT")) return readFile(*prebuilt);

  Job own = compilerRtJob(job);
  const std::string folder =
      joinPath(findGlobalCache(job.flags.globalCacheDir), fmt::format("compiler_rt/{:016x}", cacheKey(own)));
  const std::string objectPath = joinPath(folder, "compiler_rt.o");
  const std::string manifestPath = joinPath(folder, "manifest");
  makeDirectories(folder);
  const FileLock lock(joinPath(folder, "lock"));
  if (isFile(objectPath) && isUpToDate(manifestPath)) return readFile(objectPath);

  Compilation& compilation = Compilation::analyze(std::move(own));
  std::string object = compilation.withLlvmModule([](codegen::LlvmModule& module) {
    module.optimize();
    return module.object(codegen::LlvmModule::Use::consume);
  });
  writeFile(objectPath, object);
  writeFile(manifestPath, manifestOf(compilation.inputs()));
  return object;
}

}  // namespace kzig::driver
