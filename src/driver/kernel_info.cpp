#include "driver/kernel_info.h"

#include "codegen/llvm/gpu/parameters.h"
#include "codegen/llvm/gpu/ptx_version.h"
#include "pool/pool.h"
#include "support/split_join.h"

namespace kzig::driver {
namespace {

constexpr std::string_view kStatusBlockName = "kzig_status";

KernelInfo describeKernel(std::string_view name, const Function& function, const Target& target,
                          const codegen::LlvmModule& module) {
  const Signature& signature = function.type.signature();
  KernelInfo kernel = {.name = name, .shared = codegen::sharedMemoryOf(module.get(), name)};
  if (signature.convention.groupSize[0] != 0) kernel.groupSize = signature.convention.groupSize;
  const codegen::ParameterLayout layout = codegen::layOutParameters(function, target);
  for (const auto& [index, offset, alignment] : layout.slots) {
    kernel.parameters.push_back(
        {function.parameterNames[index].text(), signature.parameters[index].type, offset, alignment});
  }
  kernel.parameterBytes = layout.bytes;
  return kernel;
}

std::vector<std::string> capabilitiesOf(const Target& target, const codegen::LlvmModule& module) {
  std::vector<std::string> capabilities = {std::string(target.chip)};
  const std::string features = codegen::featuresFor(module.get(), target);
  for (const std::string_view feature : split(features, ',')) {
    if (feature.starts_with('+')) capabilities.emplace_back(feature.substr(1));
  }
  return capabilities;
}

}  // namespace

ModuleInfo describeModule(std::string_view name, const air::Program& program, const Pool& pool,
                          codegen::LlvmModule& module) {
  ModuleInfo info = {
      .name = name, .target = pool.target, .capabilities = capabilitiesOf(pool.target, module)};
  if (pool.target.arch == Arch::spirv64) {
    const codegen::spirv::Binary& binary = module.spirvBinary(codegen::LlvmModule::Use::preserve);
    info.capabilities = codegen::spirv::capabilitiesOf(binary.words);
    for (const codegen::spirv::Requirement& requirement : binary.requirements)
      (requirement.isExtension() ? info.extensions : info.features).push_back(requirement.name);
    info.globalsBlock = &binary.globals;
  }
  for (const air::Export& entry : program.exports) {
    const std::string_view exported = entry.link.name.text();
    if (entry.function != nullptr) {
      if (entry.function->type.signature().convention.kind != CallingConvention::Kind::kernel) continue;
      info.kernels.push_back(describeKernel(exported, *entry.function, pool.target, module));
    } else if (exported == kStatusBlockName) {
      info.hasStatusBlock = true;
    } else {
      const bool isCopy = pool.target.arch == Arch::nvptx64 &&
                          std::ranges::count(info.globals, entry.global, &GlobalInfo::global) != 0;
      info.globals.push_back({exported, entry.global, codegen::initialBytesOf(module.get(), exported),
                              entry.global->isConst || isCopy});
    }
  }
  if (!info.hasStatusBlock) return info;

  info.templates = program.templates;
  for (const syntax::Location& site : module.sites()) {
    const SourceSpan span = site.span();
    info.sites.push_back({span.file->path(), span.file->lineColumn(span.caret)});
  }
  for (const Name error : pool.errorNames()) info.errors.emplace_back(error.text());
  return info;
}

void describeStacks(ModuleInfo& info, const StackNeeds& stacks) {
  for (KernelInfo& kernel : info.kernels) {
    const StackNeed& need = stacks.at(std::string(kernel.name));
    if (need.isBounded) kernel.stackBytes = need.bytes;
  }
}

Type pointerWithin(Type type) {
  const Type payload = type.isOptional() && !type.optionalHasFlag() ? type.child() : type;
  return payload.isPointer() ? payload : Type();
}

}  // namespace kzig::driver
