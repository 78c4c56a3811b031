#include "codegen/ir/run_passes.h"

#include <llvm-c/Transforms/PassBuilder.h>

#include "codegen/ir/cxx_api.h"
#include "support/activity.h"
#include "support/bug.h"

namespace kzig::codegen {
namespace {

template <typename Run, typename Unit>
void runWith(Run run, Unit unit, LLVMTargetMachineRef machine, const char* passes) {
  const Activity activity("LLVM was compiling", functionInPass);
  LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = run(unit, passes, machine, settings);
  LLVMDisposePassBuilderOptions(settings);
  if (error != nullptr) bug(LLVMGetErrorMessage(error));
}

}  // namespace

void runPasses(LLVMModuleRef module, LLVMTargetMachineRef machine, const char* passes) {
  runWith(LLVMRunPasses, module, machine, passes);
}

void runPasses(IrValue function, LLVMTargetMachineRef machine, const char* passes) {
  runWith(LLVMRunPassesOnFunction, function, machine, passes);
}

}  // namespace kzig::codegen
