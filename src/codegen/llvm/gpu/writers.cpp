#include "codegen/llvm/gpu/writers.h"

#include "codegen/dxil/dxil.h"
#include "codegen/legalize/facts.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legalize.h"
#include "codegen/legalize/limits.h"
#include "codegen/spirv/spirv.h"
#include "codegen/wgsl/wgsl.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/split_join.h"

namespace kzig::codegen {
namespace {

void requireOneKernel(LLVMModuleRef module) {
  std::vector<std::string_view> names;
  for (IrValue kernel : legalize::kernelsOf(module)) names.push_back(nameOf(kernel));
  if (names.empty()) throw Failure("a DXIL module holds one kernel, but the program exports none");
  if (names.size() == 1) return;
  throw Failure::about(
      names[1],
      fmt::format("a DXIL module holds one kernel; choose with '--kernel' among {}", join(names, ", ")));
}

dxil::Subnormals subnormalsOf(const Target& target) {
  return target.has("denorm_preserve") ? dxil::Subnormals::kept : dxil::Subnormals::up_to_device;
}

}  // namespace

legalize::Binary writeModule(LLVMModuleRef module, LLVMTargetMachineRef machine, const Target& target,
                             const Options& options) {
  if (target.os == Os::direct3d) requireOneKernel(module);
  const legalize::Settings settings = {.machine = machine,
                                       .format = legalize::formatOf(target),
                                       .verifies = options.verifiesMachineCode,
                                       .choices = options.choices,
                                       .inlining = options.optimize == OptimizeMode::debug
                                                       ? legalize::Inlining::for_size
                                                       : legalize::Inlining::for_speed};
  if (!target.hasBindings()) return spirv::compile(module, target, settings);

  const legalize::Legalized legalized = legalizeModule(module, settings);
  legalize::Binary binary = target.os == Os::direct3d ? dxil::write(module, legalized, subnormalsOf(target))
                                                      : wgsl::write(module, legalized);
  describeBoundModule(binary, module, legalized, settings);
  checkLimits(binary, module, legalized, settings);
  return binary;
}

std::string textOf(std::string_view code, const Target& target) {
  if (target.os == Os::webgpu) return std::string(code);
  return target.os == Os::direct3d ? dxil::disassemble(code) : spirv::disassemble(code);
}

}  // namespace kzig::codegen
