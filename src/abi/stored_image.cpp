#include "abi/stored_image.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "abi/code_object.h"
#include "abi/dxil_container.h"
#include "abi/element_type.h"
#include "abi/json.h"
#include "abi/parameters.h"
#include "abi/spirv_words.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"

namespace kzig::abi {
namespace {

/// More than any driver takes.
constexpr uint64_t kMostParameterBytes = 1 << 20;

[[noreturn]] void failToMatch(const KernelInfo& kernel) {
  throw Failure(fmt::format("the code lacks kernel '{}': it is cut short, or not that of the kernel info",
                            kernel.name));
}

bool isSound(const TypeInfo& type, const Target& target) {
  if (!std::has_single_bit(type.alignment) || type.size == 0 || type.size > kMostParameterBytes) return false;
  const std::optional<uint64_t> described = type.pointsToMemory() ? type.elementSize : type.size;
  if (type.layout != nullptr && type.layout->size != described) return false;
  if (!type.sentinel.empty() && type.sentinel.size() != type.elementSize) return false;
  if (type.kind == TypeInfo::Kind::slice && type.size != kAddressBytes + kLengthBytes) return false;
  if (type.kind == TypeInfo::Kind::pointer && type.size != kAddressBytes && target.hasBindings())
    return false;
  return std::has_single_bit(type.elementAlignment) && type.elementSize != 0;
}

void checkKernel(const KernelInfo& kernel, const Target& target) {
  ParameterLayout layout;
  const bool areInPlace = std::ranges::all_of(kernel.parameters, [&](const Member& parameter) {
    const TypeInfo& type = parameter.type;
    return isSound(type, target) && layout.add(type.size, type.alignment) == parameter.offset;
  });
  const bool hasEmptyGroups = kernel.groupSize && std::ranges::count(*kernel.groupSize, 0) != 0;
  if (!areInPlace || hasEmptyGroups || layout.bytes() != kernel.parameterBytes ||
      layout.bytes() > kMostParameterBytes || kernel.defaultStackBytes > stackLimitOf(target)) {
    throw Failure(fmt::format("the kernel info contradicts itself about kernel '{}'", kernel.name));
  }
}

void checkBlock(const Globals& block) {
  for (const auto& [name, offset, size] : block.variables) {
    if (offset > block.content.size() || size > block.content.size() - offset)
      throw Failure(fmt::format("the kernel info puts '{}' outside the block of globals", name));
  }
}

/// The driver's own parser finds a text that ends within a statement.
void checkPtx(const Image& image) {
  for (const KernelInfo& kernel : image.info.kernels) {
    const size_t start = image.code.rfind(fmt::format(".entry {}(", kernel.name));
    if (start == std::string::npos || image.code.find("\n}", start) == std::string::npos) failToMatch(kernel);
  }
}

/// The kernels are a module's only functions, and come last in it.
void checkSpirv(const Image& image) {
  const spirv::Words words = spirv::wordsOfModule(image.code);
  std::map<spirv::Words, spirv::Id> entryPoints;
  std::set<spirv::Id> complete;
  spirv::Id function = 0;
  for (const auto& [op, operands] : spirv::instructionsIn(words)) {
    if (op == spv::Op::OpFunctionEnd) complete.insert(function);
    if (operands.size() < 3) continue;
    if (op == spv::Op::OpFunction) function = operands[1];
    if (op != spv::Op::OpEntryPoint) continue;
    // A name ends with the first word whose last byte is zero.
    const std::span rest = operands.subspan(2);
    const auto last = std::ranges::find_if(rest, [](uint32_t word) { return word >> 24U == 0; });
    if (last != rest.end()) entryPoints[{rest.begin(), last + 1}] = operands[1];
  }
  for (const auto& [name, id] : entryPoints) {
    if (!complete.contains(id)) throw Failure("the SPIR-V module is cut short");
  }
  for (const KernelInfo& kernel : image.info.kernels) {
    if (!entryPoints.contains(spirv::wordsOf(kernel.name))) failToMatch(kernel);
  }
}

std::optional<std::array<uint32_t, 3>> declaredGroupSize(const KernelInfo& kernel) {
  if (!kernel.groupSize || !kernel.hasFlatGroups) return kernel.groupSize;
  const auto [x, y, z] = *kernel.groupSize;
  return std::array{x * y * z, 1U, 1U};
}

void checkDxil(const Image& image) {
  const DxilContainer container(image.code);
  if (image.info.kernels.size() > 1) failToMatch(image.info.kernels.back());
  for (const KernelInfo& kernel : image.info.kernels) {
    if (declaredGroupSize(kernel) != container.groupSize)
      throw Failure(fmt::format("it gives kernel '{}' another group size than the code does", kernel.name));
  }
}

/// The device's own parser finds all other faults.
void checkWgsl(const Image& image) {
  for (const KernelInfo& kernel : image.info.kernels) {
    const size_t start = image.code.rfind(fmt::format("fn {}(", kernel.entryPoint));
    const bool isWhole = start != std::string::npos && image.code.find("\n}", start) != std::string::npos;
    if (!isWhole || !kernel.groupSize) failToMatch(kernel);
  }
}

}  // namespace

std::string readModuleFile(const std::string& path) {
  // PTX and WGSL are text, and may have been saved like any source. No binary format starts with the mark.
  return std::string(SourceFile(path, readFile(path)).text());
}

void checkImage(const Image& image) {
  const ModuleInfo& info = image.info;
  for (const KernelInfo& kernel : info.kernels) checkKernel(kernel, info.target);
  if (info.globalsBlock) checkBlock(*info.globalsBlock);
  if (image.code.empty() && image.simulatorCode) return;
  if (info.target.arch == Arch::nvptx64) checkPtx(image);
  if (info.target.os == Os::direct3d) checkDxil(image);
  if (info.target.os == Os::webgpu) checkWgsl(image);
  if (info.target.arch == Arch::spirv64 && !info.target.hasBindings()) checkSpirv(image);
  if (info.target.arch == Arch::amdgcn) {
    const CodeObject object(image.code);
    for (const KernelInfo& kernel : info.kernels) object.descriptorOf(kernel.name);
  }
}

Image parseImage(std::string code, std::string_view kernelInfo) {
  Image image = {.info = fromJson(kernelInfo), .code = std::move(code)};
  checkImage(image);
  return image;
}

}  // namespace kzig::abi
