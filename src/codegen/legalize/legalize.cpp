#include "codegen/legalize/legalize.h"

#include <llvm-c/DebugInfo.h>

#include "codegen/ir/irreducible.h"
#include "codegen/legalize/floats/floats.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/verify.h"

namespace kzig::codegen::legalize {

Legalized legalizeModule(LLVMModuleRef module, const Settings& settings) {
  LLVMTargetMachineRef machine = settings.machine;
  // An alias is only a second name for the host.
  for (IrValue alias : aliasesOf(module)) LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
  LLVMStripModuleDebugInfo(module);
  lowerCalls(module, machine, settings.inlining);
  if (settings.verifies) verifyCalls(module);
  Interfaces interfaces = settings.format.hasAddresses ? Interfaces() : fixLaunches(module, settings.choices);
  lowerParameters(module, settings.format, interfaces);
  // Even in `debug`: a pointer that stays in a variable would need its tag tested at each use.
  runPasses(module, machine, "function(kzig-promote-slots,sroa,early-cse,simplifycfg),globaldce");
  if (!settings.format.hasAddresses) bindLog(module, interfaces);
  legalizeTypes(module, machine);
  if (settings.verifies) verifyTypes(module);
  forEachKernel(module, [&](IrValue kernel) { lowerWaves(kernel, settings.format); });
  return legalizeFlowAndMemory(module, settings, std::move(interfaces));
}

Legalized legalizeFlowAndMemory(LLVMModuleRef module, const Settings& settings, Interfaces interfaces) {
  LLVMTargetMachineRef machine = settings.machine;
  const Format& format = settings.format;
  forEachKernel(module, [&](IrValue kernel) {
    guardAtomics(kernel, format);
    lowerTraps(kernel, machine, format);
  });
  runPasses(module, machine, "function(unreachableblockelim)");
  Legalized result = {.interfaces = std::move(interfaces)};
  result.globals = lowerMemory(module, format, result.interfaces);
  if (format.hasModuleGlobals && !result.globals.content.empty()) addCopyKernels(module, result.globals);
  if (format.hasHalfArithmetic) {
    roundHalvesOnce(module);
  } else {
    expandHalfArithmetic(module);
  }
  if (format.doubles == Doubles::basic) forEachKernel(module, expandDoubleRounding);
  runPasses(module, machine, "function(early-cse,adce,lower-switch,unreachableblockelim)");
  for (IrValue function : functionsOf(module)) makeReducible(function);
  if (!format.hasAddresses) {
    forEachKernel(module, widenToRegisters);
    runPasses(module, machine, "function(early-cse,adce)");
    forEachKernel(module, [&](IrValue kernel) { defineEverything(kernel, format); });
  }
  if (!format.hasStrictFloats)
    forEachKernel(module, [&](IrValue kernel) { veilStrictFloats(kernel, result.interfaces.at(kernel)); });

  if (!format.hasFreeControlFlow) {
    forEachKernel(module, [&](IrValue kernel) {
      const Interface* interface = format.mayCountPaths ? &result.interfaces.at(kernel) : nullptr;
      result.merges.merge(structure(kernel, machine, interface));
    });
  }
  if (format.mayRunAsLoops) forEachKernel(module, guardAgainstPocl);
  if (settings.verifies) verifyFinal(module, format);
  return result;
}

}  // namespace kzig::codegen::legalize
