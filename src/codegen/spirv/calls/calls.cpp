#include "codegen/spirv/calls/calls.h"

#include "codegen/spirv/ir.h"
#include "codegen/spirv/legal.h"

namespace kzig::codegen::spirv {

void lowerCalls(LLVMModuleRef module, LLVMTargetMachineRef machine) {
  // Nothing outside the module can call any other function.
  for (IrValue function : functionsOf(module)) {
    if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv) continue;
    LLVMSetVisibility(function, LLVMDefaultVisibility);
    LLVMSetLinkage(function, LLVMInternalLinkage);
  }
  // Cleaning a function once is cheaper than cleaning each copy of it.
  runPasses(module, machine, "globaldce,function(sroa),ipsccp,function(simplifycfg),globaldce");
  if (hasIndirectCalls(module)) {
    // Most pointers turn out to be known, and the fewer are left, the fewer calls may recur.
    shareLargeFunctions(module, machine);
    inlineIntoKernels(module);
    runPasses(module, machine, "globaldce,function(sroa,early-cse<memssa>,simplifycfg),globaldce");
  }
  switchIndirectCalls(module);
  shareLargeFunctions(module, machine);
  inlineIntoKernels(module);
  runPasses(module, machine, "globaldce");
}

}  // namespace kzig::codegen::spirv
