#include "compiler/emit.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "abi/json.h"
#include "codegen/llvm/cpu/parts.h"
#include "codegen/llvm/module.h"
#include "compiler/artifacts.h"
#include "compiler/cache.h"
#include "compiler/compiler_rt.h"
#include "compiler/image.h"
#include "compiler/javascript.h"
#include "compiler/kernel_info.h"
#include "compiler/resources.h"
#include "compiler/system_libraries.h"
#include "link/link.h"
#include "support/bug.h"
#include "support/byte_stream.h"
#include "support/files.h"

namespace kzig::compiler {
namespace {

using Paths = PerArtifact<std::string>;
using Contents = PerArtifact<std::string>;

/// Empty unless the module is large enough to be compiled in parts.
std::string objectFromParts(codegen::LlvmModule& module, const Job& job) {
  std::vector<link::Input> parts;
  for (std::string& bytes : module.objectsInParallel(job.clock.get()))
    parts.push_back({job.name + ".o", std::move(bytes)});
  if (parts.size() <= 1) return parts.empty() ? "" : std::move(parts.front().bytes);
  return link::link(
      {.target = job.builtin.target, .product = link::Product::object, .objects = std::move(parts)});
}

/// Makes what `paths` names from the module as a whole.
Contents generateWhole(codegen::LlvmModule& module, const Paths& paths, Compilation& compilation) {
  const Job& job = compilation.job();
  using Use = codegen::LlvmModule::Use;
  const auto wants = [&](Artifact artifact) { return !paths[artifact].empty(); };
  Contents contents;
  const StageClock::Stage optimising(job.clock.get(), "optimiser");
  module.optimize(job.clock.get());
  const StageClock::Stage generating(job.clock.get(), "machine code");
  if (wants(Artifact::llvm_ir)) contents[Artifact::llvm_ir] = module.irText();
  if (wants(Artifact::llvm_bitcode)) contents[Artifact::llvm_bitcode] = module.bitcode();
  std::optional<abi::ModuleInfo> info;
  if (wants(Artifact::header) || wants(Artifact::kernel_info) || wants(Artifact::javascript))
    info = describeModule(compilation.program(), compilation.pool(), module, job.options.choices);
  if (wants(Artifact::assembly))
    contents[Artifact::assembly] = module.assembly(wants(Artifact::binary) ? Use::preserve : Use::consume);
  if (wants(Artifact::binary)) contents[Artifact::binary] = module.object(Use::consume);
  if (!info) return contents;

  // Only the code generator knows the frames.
  if (module.stacks().size() < info->kernels.size()) module.object(Use::consume);
  describeCode(*info, module);
  if (wants(Artifact::header)) contents[Artifact::header] = toHeader(job.name, *info, compilation.program());
  if (wants(Artifact::kernel_info)) contents[Artifact::kernel_info] = toJson(*info);
  if (wants(Artifact::javascript))
    contents[Artifact::javascript] = toJavaScript(*info, module.object(Use::consume));
  if (wants(Artifact::typescript)) contents[Artifact::typescript] = toTypeScript(*info);
  return contents;
}

/// Leaves the binary as an object, still to be linked.
Contents generate(codegen::LlvmModule& module, Paths paths, Compilation& compilation) {
  const Job& job = compilation.job();
  const bool assemblyIsBinary =
      job.builtin.target.arch == Arch::nvptx64 && !paths[Artifact::assembly].empty();
  if (assemblyIsBinary) paths[Artifact::binary] = std::exchange(paths[Artifact::assembly], {});

  std::string object = paths[Artifact::binary].empty() ? "" : objectFromParts(module, job);
  if (!object.empty()) paths[Artifact::binary].clear();
  Contents contents = needsCode(paths) ? generateWhole(module, paths, compilation) : Contents();
  if (!object.empty()) contents[Artifact::binary] = std::move(object);
  if (assemblyIsBinary) contents[Artifact::assembly] = contents[Artifact::binary];
  return contents;
}

/// Whether the binary is an executable or a shared library for a CPU. The symbols that its objects share are
/// then its own, so it can have many. Until they are linked, they are kept as `packObjects` writes them.
bool takesManyObjects(const Job& job) {
  return !job.builtin.target.isGpu() && (job.builtin.outputMode == OutputMode::exe || job.builtin.isDynamic);
}

std::string packObjects(std::span<const std::string> objects) {
  ByteWriter writer;
  writer.word(objects.size());
  for (const std::string& object : objects) writer.text(object);
  return std::move(writer).sealed();
}

std::vector<link::Input> unpackObjects(const Job& job, std::string binary) {
  const std::string name = job.name + ".o";
  std::vector<link::Input> objects;
  if (!takesManyObjects(job)) {
    objects.push_back({name, std::move(binary)});
    return objects;
  }
  std::optional<ByteReader> reader = ByteReader::unseal(binary);
  if (!reader) bug("the objects are not packed");
  for (uint64_t left = reader->word(); left > 0; --left)
    objects.push_back({name, std::string(reader->text())});
  return objects;
}

/// Empty if the program is to be compiled whole.
std::vector<std::string> objectsOfCpuParts(Compilation& compilation) {
  const Job& job = compilation.job();
  codegen::PartOptions options = {.describesLibraries = job.options.code.strip == false,
                                  .clock = job.clock.get()};
  // A report of times is about compiling, so it goes round the cache.
  if (!job.clock) {
    options.reuse = [folder = findCache(job.options)](std::string_view key,
                                                      const std::function<std::string()>& make) {
      const Cache cache(folder, key);
      std::optional<Cache::Entry> entry = cache.find();
      if (!entry) cache.store(entry.emplace(Cache::Entry{{}, {}, {make()}}));
      return std::move(entry->results.front());
    };
  }
  return codegen::compileCpuParts(compilation.program(), compilation.pool(), compilation.codegenOptions(),
                                  options);
}

/// Linked outputs need `compiler_rt`; an archive has it only on request. GPU code brings its own routines.
std::vector<link::Input> runtimeObjects(const Job& job, bool byDefault) {
  if (job.builtin.target.isGpu() || !job.options.compilerRt.value_or(byDefault)) return {};
  return {{.name = "compiler_rt.o", .bytes = compilerRtObject(job)}};
}

std::string linkBinary(const Job& job, std::string object) {
  const BuiltinOptions& builtin = job.builtin;
  const bool isObject = builtin.outputMode == OutputMode::obj;
  if (!isLinkable(builtin.target) || (isObject && job.options.linkerInputs.empty())) return object;

  const StageClock::Stage stage(job.clock.get(), "link");
  const bool isLibrary = builtin.outputMode == OutputMode::lib;
  std::vector<link::Input> objects = unpackObjects(job, std::move(object));
  if (isObject) {
    return link::link({.target = builtin.target,
                       .product = link::Product::object,
                       .objects = std::move(objects),
                       .paths = job.options.linkerInputs});
  }
  if (isLibrary && !builtin.isDynamic) {
    for (const std::string& path : objectsAmong(job.options.linkerInputs))
      objects.push_back({.name = fileNameOf(path), .bytes = readFile(path)});
    std::ranges::move(runtimeObjects(job, false), std::back_inserter(objects));
    return link::archive(objects);
  }
  std::vector<std::string> paths = job.options.linkerInputs;
  if (job.hasDeviceRuntime) paths.push_back(joinPath(job.libraries.installation, "runtime.o"));
  return link::link({
      .target = builtin.target,
      .product = isLibrary ? link::Product::shared_library : link::Product::executable,
      .objects = std::move(objects),
      .runtime = runtimeObjects(job, true),
      .paths = std::move(paths),
      .libraries = job.options.libraries,
      .libraryDirectories = job.options.libraryDirectories,
      .flags = linkerFlagsOf(job),
      .soname = isLibrary && !builtin.target.isGpu() ? sonameOf(job) : "",
      .linkLibc = builtin.linkLibc,
      .prefersRuntime = builtin.versions.glibc.has_value(),
      .isPositionIndependent = builtin.positionIndependentExecutable,
      .hasEntry = job.options.hasEntry,
      .exportsSymbols = job.options.exportsSymbols,
      .strip = builtin.strip,
  });
}

/// Whether the link reads no file, so that its result can be cached with the rest.
bool linksOwnCodeOnly(const Job& job) {
  return job.builtin.target.isGpu() && job.options.linkerInputs.empty() && job.options.libraries.empty() &&
         job.options.linkerScripts.empty();
}

/// The module is not yet optimised.
codegen::LlvmModule& lower(Compilation& compilation) {
  const StageClock::Stage stage(compilation.job().clock.get(), "LLVM IR");
  checkChoices(compilation.program(), compilation.job().options.choices);
  const auto module = std::make_shared<codegen::LlvmModule>(compilation.program(), compilation.pool(),
                                                            compilation.codegenOptions());
  compilation.keep(module);
  compilation.setWarnings(module->warnings());
  return *module;
}

/// For a job that `takesManyObjects`. The other artifacts show the program as one module.
Contents generateWithManyObjects(Compilation& compilation, Paths paths) {
  std::vector<std::string> objects = objectsOfCpuParts(compilation);
  if (!objects.empty()) paths[Artifact::binary].clear();
  Contents contents = needsCode(paths) ? generate(lower(compilation), paths, compilation) : Contents();
  if (objects.empty()) objects.push_back(std::move(contents[Artifact::binary]));
  contents[Artifact::binary] = packObjects(objects);
  return contents;
}

}  // namespace

bool hasLlvm() { return true; }

Contents produceWithLlvm(Compilation& compilation, const Paths& paths) {
  const Job& job = compilation.job();
  if (!needsCode(paths)) {
    // Much of what SPIR-V cannot do is found while lowering.
    if (job.builtin.target.arch == Arch::spirv64) lower(compilation);
    return {};
  }
  if (!paths[Artifact::binary].empty() && takesManyObjects(job))
    return generateWithManyObjects(compilation, paths);
  Contents contents = generate(lower(compilation), paths, compilation);
  if (!paths[Artifact::resources].empty())
    contents[Artifact::resources] = describeResources(*makeImage(compilation, {}).image);
  if (!paths[Artifact::binary].empty() && linksOwnCodeOnly(job)) {
    contents[Artifact::binary] = linkBinary(job, std::move(contents[Artifact::binary]));
  }
  return contents;
}

std::string finishWithLlvm(const Job& job, std::string binary) {
  return linksOwnCodeOnly(job) ? std::move(binary) : linkBinary(job, std::move(binary));
}

}  // namespace kzig::compiler
