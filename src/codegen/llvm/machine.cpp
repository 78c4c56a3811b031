#include "codegen/llvm/machine.h"

#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "codegen/llvm/cxx_api.h"
#include "codegen/llvm/gpu/ptx_cycles.h"
#include "codegen/llvm/vector_faults.h"
#include "support/bug.h"

namespace kzig::codegen {

Machine::Machine(const Platform& platform, const Options& options, const Blame& blame)
    : platform_(platform), options_(options), blame_(blame) {
  const Target& target = platform.target;
  const std::string triple = platform.triple();
  LLVMTargetRef backEnd = nullptr;
  char* error = nullptr;
  if (LLVMGetTargetFromTriple(triple.c_str(), &backEnd, &error) != 0) bug(takeMessage(error));
  const bool isRelocatable = options.positionIndependentCode || target.isGpu();
  machine_ = LLVMCreateTargetMachine(
      backEnd, triple.c_str(), target.llvmCpu().c_str(), target.llvmFeatures().c_str(),
      options.optimize == OptimizeMode::debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault,
      isRelocatable ? LLVMRelocPIC : LLVMRelocStatic, LLVMCodeModelDefault);
}

Machine::~Machine() { LLVMDisposeTargetMachine(machine_); }

LLVMModuleRef Machine::makeModule(LLVMContextRef context) const {
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext(options_.name.c_str(), context);
  LLVMSetTarget(module, platform_.triple().c_str());
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine_);
  LLVMSetModuleDataLayout(module, layout);
  LLVMDisposeTargetData(layout);
  if (const std::string own(platform_.dataLayout()); !own.empty()) LLVMSetDataLayout(module, own.c_str());
  return module;
}

void Machine::optimize(LLVMModuleRef module) const {
  const std::string passes = platform_.passes(options_.optimize);
  if (passes.empty()) return;
  LLVMPassBuilderOptionsRef settings = LLVMCreatePassBuilderOptions();
  const LLVMBool wantsSpeed = options_.optimize != OptimizeMode::small ? 1 : 0;
  LLVMPassBuilderOptionsSetLoopUnrolling(settings, wantsSpeed);
  LLVMPassBuilderOptionsSetLoopVectorization(settings, wantsSpeed);
  LLVMPassBuilderOptionsSetSLPVectorization(settings, wantsSpeed);
  LLVMErrorRef error = nullptr;
  runGuarded(LLVMGetModuleContext(module), blame_, [&] {
    error = LLVMRunPasses(module, passes.c_str(), machine_, settings);
    const std::string last = error == nullptr ? platform_.finishOptimizing(module) : "";
    if (!last.empty()) error = LLVMRunPasses(module, last.c_str(), machine_, settings);
  });
  LLVMDisposePassBuilderOptions(settings);
  if (error != nullptr) bug(LLVMGetErrorMessage(error));
}

std::string Machine::emit(LLVMModuleRef module, LLVMCodeGenFileType kind) const {
  LLVMContextRef context = LLVMGetModuleContext(module);
  if (platform_.target.isGpu()) skipQuadraticPasses(context);
  avoidVectorFaults(module, platform_.target.arch);
  const bool hasCycles = platform_.target.arch == Arch::nvptx64 && splitCyclicGlobals(module);
  LLVMMemoryBufferRef output = nullptr;
  char* error = nullptr;
  runGuarded(context, blame_,
             [&] { LLVMTargetMachineEmitToMemoryBuffer(machine_, module, kind, &error, &output); });
  if (error != nullptr) bug(takeMessage(error));
  return hasCycles ? rejoinDefinitions(takeBuffer(output)) : takeBuffer(output);
}

LLVMCodeGenFileType Machine::objectKind() const {
  return platform_.target.arch == Arch::nvptx64 ? LLVMAssemblyFile : LLVMObjectFile;
}

std::string takeMessage(char* message) {
  std::string text = message != nullptr ? message : "";
  LLVMDisposeMessage(message);
  return text;
}

std::string takeBuffer(LLVMMemoryBufferRef buffer) {
  std::string bytes(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return bytes;
}

}  // namespace kzig::codegen
