#include "codegen/spirv/spirv.h"

#include <llvm-c/DebugInfo.h>

#include "codegen/spirv/ir.h"
#include "codegen/spirv/passes.h"
#include "codegen/spirv/writer/writer.h"

namespace kzig::codegen::spirv {

Binary compile(LLVMModuleRef module, LLVMTargetMachineRef machine, Environment environment, Halves halves) {
  // An alias is only a second name for the host.
  for (IrValue alias : aliasesOf(module)) LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
  lowerCalls(module, machine);
  LLVMStripModuleDebugInfo(module);
  lowerParameters(module, environment);
  // Even in `debug`: a pointer that stays in a variable would need its tag tested at each use.
  runPasses(module, machine, "function(sroa,early-cse,simplifycfg),globaldce");
  legalizeTypes(module, machine);
  forEachKernel(module, [&](IrValue kernel) { lowerWaves(kernel, environment); });
  return compileLegal(module, machine, environment, halves);
}

Binary compileLegal(LLVMModuleRef module, LLVMTargetMachineRef machine, Environment environment,
                    Halves halves) {
  forEachKernel(module, [&](IrValue kernel) { lowerTraps(kernel, machine, environment); });
  runPasses(module, machine, "function(unreachableblockelim)");
  Globals globals = lowerMemory(module, environment);
  if (environment == Environment::opencl && !globals.content.empty()) addCopyKernels(module, globals);
  if (halves == Halves::emulated) {
    expandHalfArithmetic(module);
  } else {
    roundHalvesOnce(module);
  }
  runPasses(module, machine, "function(early-cse,adce,lower-switch,unreachableblockelim,fix-irreducible)");

  Merges merges;
  if (environment == Environment::vulkan) {
    forEachKernel(module, [&](IrValue kernel) { merges.merge(structure(kernel, machine)); });
  } else {
    forEachKernel(module, guardAgainstPocl);
  }
  return writeModule(module, environment, halves, merges, std::move(globals));
}

}  // namespace kzig::codegen::spirv
