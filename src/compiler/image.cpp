#include "compiler/image.h"

#include "codegen/llvm/module.h"
#include "compiler/kernel_info.h"
#include "link/link.h"

namespace kzig::compiler {
namespace {

using codegen::LlvmModule;

std::string codeOf(LlvmModule& module, const Target& target) {
  std::string object = module.object(LlvmModule::Use::consume);
  if (target.arch != Arch::amdgcn) return object;
  return link::link({.target = target,
                     .product = link::Product::shared_library,
                     .objects = {{"kernels.o", std::move(object)}}});
}

abi::Sources sourcesOf(const Compilation& compilation) {
  const Job& job = compilation.job();
  abi::Sources sources = {.paths = compilation.inputs(),
                          .libraryFolders = {job.libraries.zig, job.libraries.kzig}};
  const ModuleOption& root = job.options.modules.front();
  if (root.text) sources.unsaved.emplace(root.rootPath, *root.text);
  return sources;
}

}  // namespace

MadeImage makeImage(Compilation& compilation, const ImageRequest& request) {
  const BuiltinOptions& builtin = compilation.job().builtin;
  codegen::Options options = compilation.codegenOptions();
  if (request.testBatch) options.testBatch = request.testBatch;
  if (request.choices) options.choices = *request.choices;
  KernelChoices described = options.choices;
  if (!request.kernel.empty()) described.kernel = request.kernel;
  if (builtin.target.hasBindings()) options.choices = described;
  checkChoices(compilation.program(), options.choices);
  abi::Image image = {.sources = sourcesOf(compilation)};
  std::vector<syntax::Location> sites;
  const auto describe = [&](const LlvmModule& module) {
    compilation.setWarnings(module.warnings());
    sites.assign(module.sites().begin(), module.sites().end());
    image.info = describeModule(compilation.program(), compilation.pool(), module, described);
  };

  if (request.instrument != nullptr) {
    LlvmModule module(compilation.program(), compilation.pool(), options);
    request.instrument(module.get(), builtin.target, builtin.optimize);
    module.optimize();
    module.estimateStacks();
    if (!request.wantsCode) describe(module);
    image.simulatorCode = {module.bitcode(), builtin.optimize, module.stacks()};
  }
  if (request.wantsCode) {
    LlvmModule module(compilation.program(), compilation.pool(), options);
    module.optimize();
    describe(module);
    image.code = codeOf(module, builtin.target);
    describeCode(image.info, module);
  }
  return {std::make_shared<abi::Image>(std::move(image)), std::move(sites)};
}

}  // namespace kzig::compiler
