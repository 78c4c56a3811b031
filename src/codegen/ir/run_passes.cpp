#include "codegen/ir/run_passes.h"

#include "codegen/ir/cxx_api.h"
#include "codegen/ir/pass_manager.h"
#include "support/activity.h"

namespace kzig::codegen {

void runPasses(LLVMModuleRef module, LLVMTargetMachineRef machine, const char* passes) {
  const Activity activity("LLVM was compiling", functionInPass);
  runPipeline(module, {passes, machine});
}

void runPasses(IrValue function, LLVMTargetMachineRef machine, const char* passes) {
  const Activity activity("LLVM was compiling", functionInPass);
  runPipeline(function, {passes, machine});
}

}  // namespace kzig::codegen
