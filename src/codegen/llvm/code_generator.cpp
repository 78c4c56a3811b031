#include "codegen/llvm/code_generator.h"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

#include "support/bug.h"

namespace kzig::codegen {
namespace {

/// What a function's stack pointer is aligned to on entry, on both GPUs.
constexpr uint64_t kEntryAlignment = 16;

class RewritePass final : public llvm::FunctionPass {
 public:
  explicit RewritePass(const CodeGeneratorHooks& hooks) : FunctionPass(id), hooks_(hooks) {}

  bool runOnFunction(llvm::Function& function) override {
    hooks_.beforeStructuring(llvm::wrap(&function));
    return true;
  }

 private:
  static inline char id = 0;
  const CodeGeneratorHooks& hooks_;
};

class MachinePass final : public llvm::MachineFunctionPass {
 public:
  explicit MachinePass(std::function<void(llvm::MachineFunction&)> work)
      : MachineFunctionPass(id), work_(std::move(work)) {}

  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& function) override {
    work_(function);
    return true;
  }

 private:
  static inline char id = 0;
  std::function<void(llvm::MachineFunction&)> work_;
};

uint64_t frameBytesOf(const llvm::MachineFunction& function) {
  const llvm::MachineFrameInfo& frame = function.getFrameInfo();
  const uint64_t alignment = frame.getMaxAlign().value();
  return frame.getStackSize() + (alignment > kEntryAlignment ? alignment : 0);
}

class HookedPassManager final : public llvm::legacy::PassManager {
 public:
  explicit HookedPassManager(const CodeGeneratorHooks& hooks) : hooks_(hooks) {}

  void add(llvm::Pass* pass) override {
    const llvm::StringRef name = pass->getPassName();
    if (hooks_.skipsPass != nullptr && hooks_.skipsPass(name)) {
      delete pass;
      return;
    }
    const bool followsSelection = name == "SI Fix SGPR copies";
    if (hooks_.beforeStructuring && name == "Structurize control flow")
      PassManager::add(new RewritePass(hooks_));
    if (hooks_.afterSelection && followsSelection) PassManager::add(new MachinePass(hooks_.afterSelection));
    if (hooks_.beforeFolding && name == "SI Fold Operands")
      PassManager::add(new MachinePass(hooks_.beforeFolding));
    if (hooks_.beforeExpansion && isForAmd_ && name == "Post-RA pseudo instruction expansion pass")
      PassManager::add(new MachinePass(hooks_.beforeExpansion));
    if (hooks_.beforePeephole && name == "SI peephole optimizations")
      PassManager::add(new MachinePass(hooks_.beforePeephole));
    if (hooks_.onFrame && name.ends_with("Assembly Printer")) {
      PassManager::add(new MachinePass([this](llvm::MachineFunction& function) {
        hooks_.onFrame(llvm::wrap(&function.getFunction()), frameBytesOf(function));
      }));
    }
    PassManager::add(pass);
    // Until this pass, some operands are placeholders that the verifier does not know.
    isForAmd_ = isForAmd_ || followsSelection;
    if (hooks_.verifies && isForAmd_ && name.starts_with("Finalize ISel"))
      PassManager::add(llvm::createMachineVerifierPass(""));
  }

 private:
  const CodeGeneratorHooks& hooks_;
  bool isForAmd_ = false;
};

}  // namespace

std::string generateCode(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMCodeGenFileType kind,
                         const CodeGeneratorHooks& hooks) {
  auto& target = *reinterpret_cast<llvm::TargetMachine*>(machine);
  llvm::SmallString<0> output;
  llvm::raw_svector_ostream stream(output);
  auto passes = std::make_unique<HookedPassManager>(hooks);
  const auto type =
      kind == LLVMAssemblyFile ? llvm::CodeGenFileType::AssemblyFile : llvm::CodeGenFileType::ObjectFile;
  invariant(!target.addPassesToEmitFile(*passes, stream, nullptr, type),
            "LLVM cannot write this kind of file");
  // If LLVM fails midway, the passes' state cannot be freed.
  HookedPassManager* running = passes.release();
  running->run(*llvm::unwrap(module));
  passes.reset(running);
  return std::string(output);
}

}  // namespace kzig::codegen
