#include "compiler/compiler_rt.h"

#include "codegen/llvm/module.h"
#include "compiler/cache.h"
#include "compiler/compilation.h"
#include "support/files.h"

namespace kzig::compiler {
namespace {

/// One object suits every kind of output and every mode.
Job compilerRtJob(const Job& user) {
  const bool isWasm = user.builtin.target.arch == Arch::wasm32;
  return {
      .options = {.modules = {{.name = "compiler_rt",
                               .rootPath = joinPath(user.libraries.zig, "compiler_rt.zig")}}},
      .builtin = {.target = user.builtin.target,
                  .optimize = OptimizeMode::fast,
                  .singleThreaded = isWasm,
                  .unwindTables = true,
                  .positionIndependentCode = !isWasm,
                  .strip = true},
      .name = "compiler_rt",
      .libraries = user.libraries,
      .isRuntimeLibrary = true,
  };
}

}  // namespace

std::string compilerRtObject(const Job& job) {
  Job own = compilerRtJob(job);
  const Cache cache(findGlobalCache(job.options.globalCacheDir),
                    "compiler_rt" + builtinSource(own.builtin) + own.libraries.zig);
  if (std::optional<Cache::Entry> entry = cache.find()) return std::move(entry->results.front());

  Compilation compilation(std::move(own));
  compilation.throwErrors();
  codegen::LlvmModule module(compilation.program(), compilation.pool(), compilation.codegenOptions());
  module.optimize();
  std::string object = module.object(codegen::LlvmModule::Use::consume);
  cache.store({compilation.inputs(), compilation.inputHashes(), {object}});
  return object;
}

}  // namespace kzig::compiler
