/// AMD's own headers are not installed with LLVM, so its instructions and registers go by their names here.

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include "codegen/llvm/workarounds/rewrites.h"

namespace kzig::codegen::workarounds {

void unmarkScalarValues(llvm::MachineFunction& function) {
  const llvm::TargetSubtargetInfo& chip = function.getSubtarget();
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      if (instruction.getOpcode() != llvm::TargetOpcode::ARITH_FENCE) continue;
      const llvm::TargetRegisterClass* registers =
          function.getRegInfo().getRegClass(instruction.getOperand(0).getReg());
      if (chip.getRegisterInfo()->getRegClassName(registers)[0] != 'S') continue;
      instruction.untieRegOperand(0);
      instruction.setDesc(chip.getInstrInfo()->get(llvm::TargetOpcode::COPY));
    }
  }
}

/// A branch masks its condition with an `s_and`, which LLVM deletes as redundant even if a later block uses
/// its other result, SCC. It deletes only one of two.
void keepBranchCondition(llvm::MachineFunction& function) {
  const llvm::TargetInstrInfo& instructions = *function.getSubtarget().getInstrInfo();
  for (llvm::MachineBasicBlock& block : function) {
    const auto isPassedOn = [&](const llvm::MachineOperand& operand) {
      return operand.isReg() && operand.isDef() && !operand.isDead() &&
             llvm::any_of(block.successors(),
                          [&](const auto* next) { return next->isLiveIn(operand.getReg()); });
    };
    for (llvm::MachineInstr& mask : block) {
      if (!instructions.getName(mask.getOpcode()).starts_with("S_AND_B") ||
          !llvm::any_of(mask.implicit_operands(), isPassedOn))
        continue;
      const llvm::TargetRegisterInfo& registers = *function.getSubtarget().getRegisterInfo();
      if (llvm::StringRef(registers.getName(mask.getOperand(0).getReg())).starts_with("VCC")) {
        block.insert(mask.getIterator(), function.CloneMachineInstr(&mask));
      }
    }
  }
}

}  // namespace kzig::codegen::workarounds
