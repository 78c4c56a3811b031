/// AMD's own headers are not installed with LLVM, so its instructions and registers go by their names here.

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include <optional>

#include "codegen/llvm/workarounds/rewrites.h"
#include "support/bug.h"

namespace kzig::codegen::workarounds {
namespace {

/// Finds the constants that LLVM's folding of operands can: through moves, pairs of registers and bitwise
/// operations. The function must be in SSA form.
class ConstantFinder {
 public:
  explicit ConstantFinder(const llvm::MachineFunction& function)
      : values_(function.getRegInfo()),
        instructions_(*function.getSubtarget().getInstrInfo()),
        registers_(*function.getSubtarget().getRegisterInfo()) {}

  /// The 32 bits of the operand from `firstBit` on.
  std::optional<uint32_t> wordOf(const llvm::MachineOperand& operand, unsigned firstBit = 0) {
    if (operand.isImm())
      return firstBit < 64 ? std::optional<uint32_t>(operand.getImm() >> firstBit) : std::nullopt;
    if (!operand.isReg() || !operand.getReg().isVirtual()) return std::nullopt;
    if (operand.getSubReg() != 0) firstBit += registers_.getSubRegIdxOffset(operand.getSubReg());
    const llvm::MachineInstr* definition = values_.getUniqueVRegDef(operand.getReg());
    if (definition == nullptr) return std::nullopt;
    if (const auto found = known_.find({definition, firstBit}); found != known_.end()) return found->second;
    const std::optional<uint32_t> word = resultOf(*definition, firstBit);
    return known_[{definition, firstBit}] = word;
  }

 private:
  std::optional<uint32_t> resultOf(const llvm::MachineInstr& definition, unsigned firstBit) {
    if (definition.isRegSequence()) return wordOfSequence(definition, firstBit);
    if (definition.isCopy()) return wordOf(definition.getOperand(1), firstBit);

    // A name is like `V_OR_B32_e64`: the unit, the operation, the width and the encoding.
    const auto [operation, rest] = instructions_.getName(definition.getOpcode()).split('_').second.split('_');
    const auto [width, encoding] = rest.split('_');
    if (!llvm::is_contained({"", "e32", "e64", "PSEUDO", "IMM_PSEUDO"}, encoding)) return std::nullopt;
    if (operation == "MOV" && (width == "B32" || width == "B64"))
      return wordOf(definition.getOperand(1), firstBit);
    if (width != "B32" || !llvm::is_contained({"NOT", "AND", "OR", "XOR"}, operation)) return std::nullopt;

    const std::optional<uint32_t> left = wordOf(definition.getOperand(1));
    if (operation == "NOT") return left ? std::optional(~*left) : std::nullopt;
    const std::optional<uint32_t> right = wordOf(definition.getOperand(2));
    if (operation == "AND" && (left == 0U || right == 0U)) return 0;
    if (operation == "OR" && (left == ~0U || right == ~0U)) return ~0U;
    if (!left || !right) return std::nullopt;
    if (operation == "XOR") return *left ^ *right;
    return operation == "AND" ? *left & *right : *left | *right;
  }

  /// Its operands are pairs of a register and the part of the result that it fills.
  std::optional<uint32_t> wordOfSequence(const llvm::MachineInstr& sequence, unsigned firstBit) {
    for (unsigned index = 1; index < sequence.getNumOperands(); index += 2) {
      const unsigned part = sequence.getOperand(index + 1).getImm();
      const unsigned start = registers_.getSubRegIdxOffset(part);
      if (start <= firstBit && firstBit + 32 <= start + registers_.getSubRegIdxSize(part))
        return wordOf(sequence.getOperand(index), firstBit - start);
    }
    return std::nullopt;
  }

  const llvm::MachineRegisterInfo& values_;
  const llvm::TargetInstrInfo& instructions_;
  const llvm::TargetRegisterInfo& registers_;
  llvm::DenseMap<std::pair<const llvm::MachineInstr*, unsigned>, std::optional<uint32_t>> known_;
};

}  // namespace

unsigned opcodeNamed(const llvm::TargetInstrInfo& instructions, std::string_view name) {
  for (unsigned opcode = 0; opcode < instructions.getNumOpcodes(); ++opcode) {
    if (instructions.getName(opcode) == llvm::StringRef(name)) return opcode;
  }
  bug("LLVM lacks an instruction of AMD's");
}

/// The pseudo-instruction becomes two moves of 32 bits wherever one move cannot hold the number.
void splitWideLiterals(llvm::MachineFunction& function) {
  constexpr int64_t kLeastInlineInteger = -16;
  const llvm::TargetInstrInfo& instructions = *function.getSubtarget().getInstrInfo();
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& move : block) {
      if (!move.isMoveImmediate() || instructions.getName(move.getOpcode()) != "S_MOV_B64") continue;
      const llvm::MachineOperand& source = move.getOperand(1);
      if (!source.isImm() || (source.getImm() >= kLeastInlineInteger && source.getImm() <= UINT32_MAX))
        continue;
      static const unsigned pseudo = opcodeNamed(instructions, "S_MOV_B64_IMM_PSEUDO");
      move.setDesc(instructions.get(pseudo));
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

/// With -1 for both operands, it does not matter which one LLVM keeps.
void foldOrWithAllOnes(llvm::MachineFunction& function) {
  const llvm::TargetInstrInfo& instructions = *function.getSubtarget().getInstrInfo();
  ConstantFinder constants(function);
  for (llvm::MachineBasicBlock& block : function) {
    for (llvm::MachineInstr& instruction : block) {
      const llvm::StringRef name = instructions.getName(instruction.getOpcode());
      if (name != "S_OR_B32" && name != "V_OR_B32_e64") continue;
      if (constants.wordOf(instruction.getOperand(0)) != ~0U) continue;
      for (const unsigned source : {1, 2}) instruction.getOperand(source).ChangeToImmediate(-1);
    }
  }
}

}  // namespace kzig::codegen::workarounds
