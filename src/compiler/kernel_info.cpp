#include "compiler/kernel_info.h"

#include <algorithm>
#include <unordered_set>

#include "abi/status_block.h"
#include "codegen/ir/inventory.h"
#include "codegen/llvm/gpu/parameters.h"
#include "codegen/llvm/gpu/ptx_version.h"
#include "codegen/llvm/module.h"
#include "codegen/spirv/binary.h"
#include "compiler/layouts.h"
#include "support/bug.h"
#include "support/split_join.h"

namespace kzig::compiler {
namespace {

using Kind = abi::TypeInfo::Kind;

bool isKernel(const air::Export& entry) {
  return entry.function != nullptr &&
         entry.function->type.signature().convention.kind == CallingConvention::Kind::kernel;
}

std::vector<abi::Member> describeMembers(std::span<const TypedMember> members);

abi::TypeInfo describeType(Type type, uint32_t alignment) {
  abi::TypeInfo info = {.name = toText(type), .size = type.size(), .alignment = alignment};
  if (const Type pointer = pointerWithin(type)) {
    const Type element = pointer.child();
    info.kind = pointer.isSlice() ? Kind::slice : Kind::pointer;
    info.element = toText(element);
    info.isWritable = !pointer.pointer().isConst;
    info.addressSpace = pointer.pointer().space;
    info.sentinel = sentinelBytes(pointer);
    if (element.hasLayout() && element.hasRuntimeBits()) {
      info.elementSize = element.size();
      info.elementAlignment = pointer.pointeeAlignment();
    }
  } else if (type.is(TypeKind::struct_) && !type.isPacked()) {
    info.kind = Kind::struct_;
    info.fields = describeMembers(fieldsOf(type));
  }
  return info;
}

std::vector<abi::Member> describeMembers(std::span<const TypedMember> members) {
  std::vector<abi::Member> described;
  for (const auto& [name, type, offset, alignment] : members)
    described.push_back({std::string(name), offset, describeType(type, alignment)});
  return described;
}

abi::KernelInfo describeSignature(std::string_view name, const Function& function, const Target& target,
                                  LayoutDescriber& layouts) {
  abi::KernelInfo kernel = {.name = std::string(name),
                            .parameterBytes = codegen::layOutParameters(function, target).bytes};
  for (const auto& [parameter, type, offset, alignment] : parametersOf(function, target)) {
    abi::TypeInfo info = describeType(type, alignment);
    if (!info.pointsToMemory()) info.layout = layouts.describe(type);
    if (info.elementSize) info.layout = layouts.describe(pointerWithin(type).child());
    kernel.parameters.push_back({std::string(parameter), offset, std::move(info)});
  }
  const std::array<uint32_t, 3>& groupSize = function.type.signature().convention.groupSize;
  if (groupSize[0] != 0) kernel.groupSize = groupSize;
  return kernel;
}

abi::KernelInfo withSharedMemory(abi::KernelInfo kernel, const codegen::LlvmModule& module) {
  const codegen::SharedMemoryUse shared = codegen::sharedMemoryOf(module.get(), kernel.name);
  kernel.sharedBytes = shared.bytes;
  kernel.usesDynamicShared = shared.isDynamic;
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

void checkStatusBlock(Type block) {
  const auto agree = [](const TypedMember& own, const abi::StatusField& field) {
    return own.name == field.name && own.offset == field.offset &&
           own.type.size() == uint64_t{field.bits} / 8 * field.length;
  };
  invariant(block.is(TypeKind::struct_) && std::ranges::equal(fieldsOf(block), abi::kStatusFields, agree),
            "the status block of lib/runtime/status.zig is not that of the ABI");
}

void describeMessages(abi::ModuleInfo& info, const air::Program& program, const Pool& pool,
                      const codegen::LlvmModule& module) {
  info.templates = program.templates;
  for (const syntax::Location& site : module.sites()) {
    const SourceSpan span = site.span();
    const LineColumn position = span.file->lineColumn(span.caret);
    info.sites.push_back({span.file->path(), position.line, position.column});
  }
  for (const Name error : pool.errorNames()) info.errors.emplace_back(error.text());
}

void describeSpirv(abi::ModuleInfo& info, const codegen::spirv::Binary& binary) {
  info.capabilities = codegen::spirv::capabilitiesOf(binary.words);
  info.requirements = binary.requirements;
  info.globalsBlock = binary.globals;
  info.copiedTables = binary.copiedTables;
  info.hasLoops = binary.hasLoops;
  info.needsFusedMultiplyAdd = binary.needsFusedMultiplyAdd;
  for (abi::KernelInfo& kernel : info.kernels) {
    const codegen::spirv::Binary::KernelFacts& facts = binary.kernels.at(kernel.name);
    kernel.declaredSharedBytes = facts.sharedBytes;
    kernel.usesDynamicShared = facts.usesDynamicShared;
    kernel.usesBoundVariables = facts.usesBoundVariables;
    kernel.hasFlatGroups = facts.hasFlatGroups;
    kernel.hasDivergentWaves = facts.hasDivergentWaves;
  }
}

}  // namespace

const Function& findKernel(const air::Program& program, std::string_view name) {
  std::vector<std::string_view> kernels;
  for (const air::Export& entry : program.exports) {
    if (!isKernel(entry)) continue;
    if (entry.link.name == name) return *entry.function;
    kernels.push_back(entry.link.name.text());
  }
  abi::failToFindKernel(name, kernels);
}

std::vector<TypedMember> parametersOf(const Function& kernel, const Target& target) {
  std::vector<TypedMember> parameters;
  for (const auto& [index, offset, alignment] : codegen::layOutParameters(kernel, target).slots) {
    parameters.push_back({kernel.parameterNames[index].text(), kernel.type.signature().parameters[index].type,
                          offset, alignment});
  }
  return parameters;
}

std::vector<TypedMember> fieldsOf(Type type) {
  std::vector<TypedMember> fields;
  for (const Field& field : type.fields()) {
    if (!field.isComptime && field.type.hasRuntimeBits())
      fields.push_back({field.name.text(), field.type, field.offset});
  }
  return fields;
}

Type pointerWithin(Type type) {
  const Type payload = type.isOptional() && !type.optionalHasFlag() ? type.child() : type;
  return payload.isPointer() ? payload : Type();
}

abi::KernelInfo describeSignature(const air::Program& program, const Target& target, std::string_view name) {
  LayoutDescriber layouts;
  return describeSignature(name, findKernel(program, name), target, layouts);
}

abi::ModuleInfo describeModule(const air::Program& program, const Pool& pool,
                               const codegen::LlvmModule& module, std::string_view onlyKernel) {
  const Target& target = pool.target;
  abi::ModuleInfo info = {.target = target, .capabilities = capabilitiesOf(target, module)};
  LayoutDescriber layouts;
  std::unordered_set<const Global*> described;
  for (const air::Export& entry : program.exports) {
    const std::string_view name = entry.link.name.text();
    if (entry.function != nullptr) {
      if (isKernel(entry) && (onlyKernel.empty() || name == onlyKernel))
        info.kernels.push_back(
            withSharedMemory(describeSignature(name, *entry.function, target, layouts), module));
    } else if (name == abi::kStatusSymbol && entry.link.linkage == Linkage::weak) {
      checkStatusBlock(entry.global->type);
      info.hasStatusBlock = true;
    } else if (codegen::hasVariable(module.get(), name)) {
      const Type type = entry.global->type;
      const bool isCopy = !described.insert(entry.global).second && target.arch == Arch::nvptx64;
      info.globals.push_back({std::string(name), entry.global->isConst || isCopy,
                              codegen::initialBytesOf(module.get(), name),
                              describeType(type, type.alignment())});
    }
  }
  if (info.hasStatusBlock) describeMessages(info, program, pool, module);
  return info;
}

void describeCode(abi::ModuleInfo& info, codegen::LlvmModule& module) {
  if (info.target.arch == Arch::spirv64)
    describeSpirv(info, module.spirvBinary(codegen::LlvmModule::Use::consume));
  for (abi::KernelInfo& kernel : info.kernels) {
    const StackNeed& need = module.stacks().at(kernel.name);
    if (need.isBounded) kernel.stackBytes = need.bytes;
    kernel.defaultStackBytes = defaultStackFor(need, info.target);
  }
}

}  // namespace kzig::compiler
