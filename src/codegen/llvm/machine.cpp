#include "codegen/llvm/machine.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Target.h>

#include <algorithm>

#include "codegen/ir/cxx_api.h"
#include "codegen/ir/irreducible.h"
#include "codegen/ir/pass_manager.h"
#include "codegen/ir/walk.h"
#include "codegen/llvm/code_generator.h"
#include "codegen/llvm/cpu/fast_selection.h"
#include "codegen/llvm/gpu/ptx_cycles.h"
#include "codegen/llvm/gpu/ptx_tuning.h"
#include "codegen/llvm/gpu/ptx_version.h"
#include "codegen/llvm/gpu/stack.h"
#include "codegen/llvm/gpu/stack_atomics.h"
#include "codegen/llvm/gpu/unoptimized.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen {

Machine::Machine(const Platform& platform, const Options& options, const Blame& blame)
    : platform_(platform),
      options_(options),
      blame_(blame),
      workarounds_(platform.target, options.skippedWorkarounds),
      machine_(create(workarounds_.features())) {}

LLVMTargetMachineRef Machine::create(const std::string& features) const {
  const Target& target = platform_.target;
  const std::string triple = platform_.triple();
  LLVMTargetRef backEnd = nullptr;
  char* error = nullptr;
  if (LLVMGetTargetFromTriple(triple.c_str(), &backEnd, &error) != 0) bug(takeMessage(error));
  const bool isRelocatable = options_.positionIndependentCode || target.isGpu();
  return LLVMCreateTargetMachine(
      backEnd, triple.c_str(), target.llvmCpu().c_str(), features.c_str(),
      options_.optimize == OptimizeMode::debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault,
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
  const std::string passes = platform_.passes(module, options_.optimize);
  if (passes.empty()) return;
  const bool wantsSpeed = options_.optimize != OptimizeMode::small;
  runGuarded(LLVMGetModuleContext(module), blame_, [&] {
    runPipeline(module, {passes, machine_, wantsSpeed});
    const std::string last = platform_.finishOptimizing(module, options_.optimize);
    if (!last.empty()) runPipeline(module, {last, machine_, wantsSpeed});
  });
}

Machine::Output Machine::emit(LLVMModuleRef module, LLVMCodeGenFileType kind) const {
  LLVMContextRef context = LLVMGetModuleContext(module);
  const Target& target = platform_.target;
  CodeGeneratorHooks hooks = {
      .beforeStructuring = [&](IrValue function) { workarounds_.applyLate(function); },
      .afterSelection = [&](llvm::MachineFunction& function) { workarounds_.finishSelection(function); },
      .beforeFolding = [&](llvm::MachineFunction& function) { workarounds_.applyBeforeFolding(function); },
      .beforeExpansion =
          [&](llvm::MachineFunction& function) { workarounds_.applyBeforeExpansion(function); },
      .beforePeephole = [&](llvm::MachineFunction& function) { workarounds_.applyToMachineCode(function); },
      .verifies = options_.verifiesMachineCode};
  std::optional<StackModel> stack;
  if (target.isGpu()) {
    skipQuadraticPasses(context);
    lowerStackAtomics(module, target.arch);
    if (options_.optimize == OptimizeMode::debug) {
      shapeForLinearTime(module, target.arch);
      hooks.skipsPass = isIdleOnGpu;
    }
    // Its code generator would do this itself, and may get it wrong.
    if (target.arch == Arch::amdgcn) std::ranges::for_each(functionsOf(module), makeReducible);
    if (target.arch == Arch::nvptx64 && target.generation() >= 60) usePackedAtomics(module);
    stack.emplace(module);
    hooks.onFrame = [&](IrValue function, uint64_t bytes) { stack->setFrame(function, bytes); };
  }
  workarounds_.applyEarly(module);
  if (target.arch == Arch::x86_64 && options_.optimize == OptimizeMode::debug) {
    simplifyForFastSelection(module);
    if (options_.verifiesMachineCode) verifyModule(module);
    hooks.skipsPass = isIdleInDebug;
  }
  const bool hasCycles = target.arch == Arch::nvptx64 && splitCyclicGlobals(module);
  // The version of PTX is a feature of the machine, but depends on the module.
  const std::string features = featuresFor(module, target);
  LLVMTargetMachineRef machine = features == target.llvmFeatures() ? machine_ : create(features);
  std::string bytes;
  runGuarded(context, blame_, [&] { bytes = generateCode(machine, module, kind, hooks); });
  if (machine != machine_) LLVMDisposeTargetMachine(machine);
  return {hasCycles ? rejoinDefinitions(bytes) : std::move(bytes), stack ? stack->needs() : StackNeeds()};
}

LLVMCodeGenFileType Machine::objectKind() const {
  return platform_.target.arch == Arch::nvptx64 ? LLVMAssemblyFile : LLVMObjectFile;
}

void verifyModule(LLVMModuleRef module) {
  char* message = nullptr;
  const bool isBroken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message) != 0;
  const std::string faults = takeMessage(message);
  constexpr size_t kLongestReport = 2000;
  if (isBroken) bug(fmt::format("invalid LLVM IR: {}", faults.substr(0, kLongestReport)));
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
