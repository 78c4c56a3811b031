#include "codegen/legalize/calls/calls.h"

#include "codegen/legalize/calls/recursion.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"

namespace kzig::codegen::legalize {

namespace {

void internalize(IrValue function) {
  LLVMSetVisibility(function, LLVMDefaultVisibility);
  LLVMSetLinkage(function, LLVMInternalLinkage);
}

}  // namespace

void lowerCalls(LLVMModuleRef module, LLVMTargetMachineRef machine, Inlining inlining) {
  // Nothing outside the module can call any other function. The handler is kept for calls that are yet to
  // come.
  IrValue overflowHandler = LLVMGetNamedFunction(module, kStackOverflowHandler);
  for (IrValue function : functionsOf(module)) {
    if (!isKernel(function) && function != overflowHandler) internalize(function);
  }
  // Cleaning a function once is cheaper than cleaning each copy of it.
  runPasses(module, machine,
            "globaldce,function(kzig-promote-slots,sroa),ipsccp,function(simplifycfg),globaldce");
  if (hasIndirectCalls(module)) {
    // Most pointers turn out to be known, and the fewer are left, the fewer calls may recur.
    shareLargeFunctions(module, machine, inlining);
    inlineIntoKernels(module);
    runPasses(module, machine,
              "globaldce,function(kzig-promote-slots,sroa,early-cse<memssa>,simplifycfg),globaldce");
  }
  switchIndirectCalls(module);
  RecursionLowering recursion(module);
  recursion.removeCycles();
  shareLargeFunctions(module, machine, inlining);
  inlineIntoKernels(module);
  recursion.addStacks();
  if (overflowHandler != nullptr) internalize(overflowHandler);
  runPasses(module, machine, "globaldce");
}

}  // namespace kzig::codegen::legalize
