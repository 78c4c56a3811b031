/// Puts right, just after selection, which of AMD's two units does an instruction. As in machine_code.cpp,
/// instructions and registers go by their names.

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineInstrBuilder.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "codegen/llvm/workarounds/rewrites.h"
#include "support/bug.h"

namespace kzig::codegen::workarounds {
namespace {

/// The amount of a scalar shift and addition, which is named like `S_LSHL3_ADD_U32`; none for other
/// instructions.
std::optional<int> amountOfShiftAdd(llvm::StringRef name) {
  if (!name.consume_front("S_LSHL") || !name.consume_back("_ADD_U32")) return std::nullopt;
  return name.front() - '0';
}

const llvm::TargetRegisterClass* registerClassNamed(const llvm::TargetRegisterInfo& registers,
                                                    llvm::StringRef name) {
  for (const llvm::TargetRegisterClass* each : registers.regclasses()) {
    if (registers.getRegClassName(each) == name) return each;
  }
  bug("LLVM lacks a class of AMD's registers");
}

bool isScalarRegister(const llvm::MachineFunction& function, llvm::Register value) {
  const llvm::TargetRegisterClass* registers = function.getRegInfo().getRegClass(value);
  return function.getSubtarget().getRegisterInfo()->getRegClassName(registers)[0] == 'S';
}

llvm::StringRef opcodeNameOf(const llvm::MachineInstr& instruction) {
  return instruction.getMF()->getSubtarget().getInstrInfo()->getName(instruction.getOpcode());
}

/// Adds instructions of the vector unit before a given one.
class VectorEmitter {
 public:
  explicit VectorEmitter(llvm::MachineInstr& before)
      : before_(before),
        values_(before.getMF()->getRegInfo()),
        instructions_(*before.getMF()->getSubtarget().getInstrInfo()),
        words_(registerClassNamed(*values_.getTargetRegisterInfo(), "VGPR_32")) {}

  const llvm::TargetInstrInfo& instructions() const { return instructions_; }

  /// With a new vector register for its result, unless one is given.
  llvm::MachineInstrBuilder emit(unsigned opcode, llvm::Register result = {}) {
    return llvm::BuildMI(*before_.getParent(), before_, before_.getDebugLoc(), instructions_.get(opcode),
                         result.isValid() ? result : values_.createVirtualRegister(words_));
  }

  llvm::Register inLanes(const llvm::MachineOperand& operand) {
    values_.clearKillFlags(operand.getReg());
    return emit(llvm::TargetOpcode::COPY).add(operand).getReg(0);
  }

 private:
  llvm::MachineInstr& before_;
  llvm::MachineRegisterInfo& values_;
  const llvm::TargetInstrInfo& instructions_;
  const llvm::TargetRegisterClass* words_;
};

/// LLVM sees to the users of the result, as it does for any copy between the units.
void moveShiftAddToLanes(llvm::MachineInstr& scalar, int amount) {
  VectorEmitter lanes(scalar);
  static const unsigned shiftAdd = opcodeNamed(lanes.instructions(), "V_LSHL_ADD_U32_e64");
  const llvm::Register shifted = lanes.inLanes(scalar.getOperand(1));
  const llvm::Register added = lanes.inLanes(scalar.getOperand(2));
  const llvm::Register sum = lanes.emit(shiftAdd).addReg(shifted).addImm(amount).addReg(added).getReg(0);
  lanes.emit(llvm::TargetOpcode::COPY, scalar.getOperand(0).getReg()).addReg(sum);
  scalar.eraseFromParent();
}

/// One word of a long sum or difference. The scalar form has its carry in SCC, and the vector form in VCC.
struct CarryStep {
  llvm::StringRef scalar;
  llvm::StringRef vector;
  bool takesCarry;
};

constexpr auto kCarrySteps = std::to_array<CarryStep>({
    {"S_ADD_U32", "V_ADD_CO_U32_e32", false},
    {"S_SUB_U32", "V_SUB_CO_U32_e32", false},
    {"S_ADDC_U32", "V_ADDC_U32_e32", true},
    {"S_SUBB_U32", "V_SUBB_U32_e32", true},
});

/// Null if the instruction is no step in that form.
const CarryStep* carryStepOf(const llvm::MachineInstr& instruction, llvm::StringRef CarryStep::* form) {
  const auto* found = std::ranges::find(kCarrySteps, opcodeNameOf(instruction), form);
  return found != kCarrySteps.end() ? found : nullptr;
}

/// The scalar steps that lead up to this one, lowest first. Only copies lie between the steps of a chain.
std::vector<llvm::MachineInstr*> scalarStepsBefore(llvm::MachineInstr& step) {
  std::vector<llvm::MachineInstr*> steps;
  for (llvm::MachineInstr* earlier = step.getPrevNode(); earlier != nullptr;
       earlier = earlier->getPrevNode()) {
    if (earlier->isCopy() || earlier->isMetaInstruction()) continue;
    const CarryStep* kind = carryStepOf(*earlier, &CarryStep::scalar);
    if (kind == nullptr) break;
    steps.insert(steps.begin(), earlier);
    if (!kind->takesCarry) break;
  }
  return steps;
}

}  // namespace

void unmarkScalarValues(llvm::MachineFunction& function) {
  const llvm::TargetSubtargetInfo& chip = function.getSubtarget();
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      if (instruction.getOpcode() != llvm::TargetOpcode::ARITH_FENCE ||
          !isScalarRegister(function, instruction.getOperand(0).getReg()))
        continue;
      instruction.untieRegOperand(0);
      instruction.setDesc(chip.getInstrInfo()->get(llvm::TargetOpcode::COPY));
    }
  }
}

/// What differs between lanes enters a block in a vector register, so each block can be taken alone.
void shiftAndAddInLanes(llvm::MachineFunction& function) {
  // Scalar registers whose values come from vector ones, but not by a vector instruction that makes one of
  // all lanes.
  llvm::DenseSet<llvm::Register> fromLanes;
  const auto mayDiffer = [&](const llvm::MachineOperand& operand) {
    if (!operand.isReg() || !operand.getReg().isVirtual()) return false;
    return !isScalarRegister(function, operand.getReg()) || fromLanes.contains(operand.getReg());
  };
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : llvm::make_early_inc_range(block)) {
      const llvm::StringRef name = opcodeNameOf(instruction);
      if (name.starts_with("V_") || llvm::none_of(instruction.explicit_uses(), mayDiffer)) continue;
      for (const llvm::MachineOperand& result : instruction.defs()) fromLanes.insert(result.getReg());
      if (const std::optional<int> amount = amountOfShiftAdd(name)) moveShiftAddToLanes(instruction, *amount);
    }
  }
}

/// The scalar steps stay for their results, and the vector unit repeats them for the carry.
void carryInLanes(llvm::MachineFunction& function) {
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      const CarryStep* kind = carryStepOf(instruction, &CarryStep::vector);
      if (kind == nullptr || !kind->takesCarry) continue;
      for (llvm::MachineInstr* scalar : scalarStepsBefore(instruction)) {
        VectorEmitter lanes(instruction);
        const llvm::Register left = lanes.inLanes(scalar->getOperand(1));
        const llvm::Register right = lanes.inLanes(scalar->getOperand(2));
        const llvm::StringRef name = carryStepOf(*scalar, &CarryStep::scalar)->vector;
        lanes.emit(opcodeNamed(lanes.instructions(), name)).addReg(left).addReg(right);
      }
    }
  }
}

}  // namespace kzig::codegen::workarounds
