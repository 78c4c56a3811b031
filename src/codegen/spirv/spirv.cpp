#include "codegen/spirv/spirv.h"

#include <llvm-c/Target.h>

#include <set>

#include "codegen/ir/inventory.h"
#include "codegen/legalize/ir.h"
#include "codegen/spirv/writer.h"

namespace kzig::codegen::spirv {
namespace {

std::set<std::string> kernelsWithBoundVariables(LLVMModuleRef module) {
  std::set<std::string> kernels;
  for (IrValue global : globalsOf(module)) {
    if (!legalize::isBound(addressSpaceOf(global))) continue;
    for (IrValue user : reachersOf(global)) {
      if (LLVMIsAFunction(user) != nullptr && isKernel(user)) kernels.emplace(nameOf(user));
    }
  }
  return kernels;
}

/// Of a legal module, in which each shared array has its padding.
void countSharedBytes(LLVMModuleRef module, Binary& binary) {
  for (IrValue array : globalsOf(module)) {
    if (addressSpaceOf(array) != legalize::kShared) continue;
    const uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(array));
    for (IrValue user : reachersOf(array)) {
      const auto kernel = binary.kernels.find(nameOf(user));
      if (kernel != binary.kernels.end()) kernel->second.sharedBytes += bytes;
    }
  }
}

}  // namespace

Binary compile(LLVMModuleRef module, LLVMTargetMachineRef machine, const Target& target, bool verifies) {
  const Environment environment = target.os == Os::vulkan ? Environment::vulkan : Environment::opencl;
  legalize::Format format = environment == Environment::vulkan ? legalize::kVulkan : legalize::kOpenCl;
  format.hasHalfArithmetic |= target.has("float16");

  const std::set<std::string> bound = kernelsWithBoundVariables(module);
  Binary binary = writeModule(module, environment, format,
                              legalizeModule(module, legalize::Settings{machine, format, verifies}));
  for (auto& [name, kernel] : binary.kernels) kernel.usesBoundVariables = bound.contains(name);
  countSharedBytes(module, binary);
  return binary;
}

}  // namespace kzig::codegen::spirv
