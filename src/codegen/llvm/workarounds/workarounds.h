#pragma once

/// Rewrites that keep LLVM's code generators from their known faults. workarounds.cpp lists them all.

#include <llvm-c/Types.h>

#include <span>
#include <string>
#include <vector>

#include "target/target.h"

namespace llvm {
class MachineFunction;
}

namespace kzig::codegen {

struct Workaround;

/// Those that a target needs.
class Workarounds {
 public:
  /// Leaves out those that `skipped` names. Throws a `Failure` if it names one that does not exist.
  explicit Workarounds(const Target& target, std::span<const std::string> skipped = {});

  /// The target's features, less those that LLVM misuses.
  std::string features() const;

  /// Call it just before the code generator, since the optimiser may make what these avoid.
  void applyEarly(LLVMModuleRef module) const;
  /// Call it from amdgcn's code generator, between its own passes over IR and the structuring of control
  /// flow.
  void applyLate(LLVMValueRef function) const;
  /// Call it when that has selected instructions. It also completes the two above.
  void finishSelection(llvm::MachineFunction& function) const;
  /// Call it before each of that code generator's passes that fold operands.
  void applyBeforeFolding(llvm::MachineFunction& function) const;
  /// Call it before that code generator expands its last pseudo-instructions.
  void applyBeforeExpansion(llvm::MachineFunction& function) const;
  /// Call it before that code generator's last peephole pass.
  void applyToMachineCode(llvm::MachineFunction& function) const;

 private:
  Target target_;
  std::vector<const Workaround*> chosen_;
};

}  // namespace kzig::codegen
