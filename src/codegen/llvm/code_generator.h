#pragma once

/// LLVM's code generator, with places at which kzig steps in. Only the C++ API has those.

#include <llvm-c/TargetMachine.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace llvm {
class MachineFunction;
}

namespace kzig::codegen {

struct CodeGeneratorHooks {
  /// On amdgcn: may rewrite a function, after most passes over IR and before its control flow is structured.
  std::function<void(LLVMValueRef function)> beforeStructuring = {};
  /// On amdgcn: may rewrite the instructions that have just been selected, but not their blocks.
  std::function<void(llvm::MachineFunction&)> afterSelection = {};
  /// The same, before each pass that folds constants into operands.
  std::function<void(llvm::MachineFunction&)> beforeFolding = {};
  /// The same, once registers are allocated and before pseudo-instructions are expanded.
  std::function<void(llvm::MachineFunction&)> beforeExpansion = {};
  /// The same, before the last peephole pass.
  std::function<void(llvm::MachineFunction&)> beforePeephole = {};
  /// Is told the bytes of stack that a function takes, without those of its callees.
  std::function<void(LLVMValueRef function, uint64_t bytes)> onFrame = {};
  /// Chooses, by their names, passes to leave out.
  bool (*skipsPass)(std::string_view name) = nullptr;
  /// On amdgcn: has LLVM check the instructions that it has selected.
  bool verifies = false;
};

/// Rewrites the module as it goes.
std::string generateCode(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMCodeGenFileType kind,
                         const CodeGeneratorHooks& hooks);

}  // namespace kzig::codegen
