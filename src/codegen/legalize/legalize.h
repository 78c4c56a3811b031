#pragma once

/// From optimised LLVM IR to the little of it that a writer must know. `legal.h` and `passes.h` say what that
/// is.

#include <llvm-c/TargetMachine.h>

#include "codegen/legalize/passes.h"
#include "target/kernel_choices.h"

namespace kzig::codegen::legalize {

struct Settings {
  LLVMTargetMachineRef machine;
  Format format;
  /// Check after each stage what it promises.
  bool verifies = false;
  KernelChoices choices = {};
  Inlining inlining = Inlining::for_speed;
};

/// What a writer needs beside the module.
struct Legalized {
  Globals globals = {};
  /// Empty if the format has addresses.
  Interfaces interfaces = {};
  /// Empty if the format has free control flow.
  Merges merges = {};
};

/// Runs all passes, which leave `module` fit for nothing but a writer. Throws a `Failure` about the function
/// or global that the format cannot express.
Legalized legalizeModule(LLVMModuleRef module, const Settings& settings);

/// The rest of that, once the parameters are lowered and the types are legal.
Legalized legalizeFlowAndMemory(LLVMModuleRef module, const Settings& settings, Interfaces interfaces = {});

}  // namespace kzig::codegen::legalize
