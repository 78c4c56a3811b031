#include "driver/emit.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/compiler_rt.h"
#include "link/link.h"
#include "support/bug.h"
#include "support/files.h"

namespace kzig::driver {
namespace {

using Paths = PerArtifact<std::string>;
using Contents = PerArtifact<std::string>;

/// Leaves the binary as an object, still to be linked.
Contents generate(codegen::LlvmModule& module, const Paths& paths, Arch arch) {
  using Use = codegen::LlvmModule::Use;
  const auto wants = [&](Artifact artifact) { return !paths[artifact].empty(); };
  Contents contents;
  module.optimize();
  if (wants(Artifact::llvm_ir)) contents[Artifact::llvm_ir] = module.irText();
  if (wants(Artifact::llvm_bitcode)) contents[Artifact::llvm_bitcode] = module.bitcode();
  const bool binaryIsAssembly = arch == Arch::nvptx64 && wants(Artifact::assembly);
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

}  // namespace

void emitArtifacts(Compilation& compilation, const Paths& paths) {
  const Job& job = compilation.job();
  std::vector<std::string> inputs = compilation.inputs();
  std::ranges::copy(job.flags.linkerInputs, std::back_inserter(inputs));
  protectInputs(paths, inputs);

  Contents contents;
  const auto needsCode = [&](Artifact artifact) {
    return artifact != Artifact::depfile && !paths[artifact].empty();
  };
  if (std::ranges::any_of(kArtifacts, needsCode)) {
    contents = compilation.withLlvmModule(
        [&](codegen::LlvmModule& module) { return generate(module, paths, job.builtin.target.arch); });
  }
  if (!paths[Artifact::binary].empty()) {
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
}

}  // namespace kzig::driver
