/// The last steps for a format that has only registers of 32 and 64 bits, and no undefined values.

#include <algorithm>
#include <unordered_map>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "support/bug.h"

namespace kzig::codegen::legalize {
namespace {

bool isBool(IrValue value) { return isInteger(LLVMTypeOf(value)) && bitsOf(LLVMTypeOf(value)) == 1; }

bool needsWidening(IrValue value) {
  IrType type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMHalfTypeKind) return true;
  return isInteger(type) && bitsOf(type) != 1 && bitsOf(type) != 32 && bitsOf(type) != 64;
}

/// Whether the instruction takes a `bool` as a number.
bool countsWithBools(IrValue instruction) {
  if (LLVMGetNumOperands(instruction) == 0 || !isBool(LLVMGetOperand(instruction, 0))) return false;
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) return false;
  return LLVMIsABinaryOperator(instruction) != nullptr || LLVMIsAIntrinsicInst(instruction) != nullptr ||
         opcode == LLVMICmp || opcode == LLVMUIToFP || opcode == LLVMSIToFP;
}

bool isAffected(IrValue instruction) {
  const std::optional<LLVMOpcode> opcode = opcodeOf(instruction);
  const bool makesBool = isBool(instruction) && (opcode == LLVMFPToUI || opcode == LLVMFPToSI);
  return needsWidening(instruction) || std::ranges::any_of(operandsOf(instruction), needsWidening) ||
         countsWithBools(instruction) || makesBool;
}

class Widener {
 public:
  explicit Widener(IrValue kernel) : ir_(LLVMGetGlobalParent(kernel)), kernel_(kernel) {}

  void widen() {
    std::vector<IrValue> affected;
    for (IrBlock block : reversePostorder(kernel_))
      std::ranges::copy_if(instructionsOf(block), std::back_inserter(affected), isAffected);
    for (IrValue instruction : affected) {
      LLVMPositionBuilderBefore(ir_.get(), instruction);
      IrValue result = rebuild(instruction);
      if (needsWidening(instruction)) {
        widened_[instruction] = result;
      } else {
        LLVMReplaceAllUsesWith(instruction, result);
      }
    }
    for (IrValue phi : affected) {
      if (LLVMIsAPHINode(phi) == nullptr) continue;
      for (unsigned index = 0; index < LLVMCountIncoming(phi); ++index)
        Builder::addIncoming(widened_.at(phi), held(LLVMGetIncomingValue(phi, index)),
                             LLVMGetIncomingBlock(phi, index));
    }
    for (IrValue instruction : affected) replaceAndErase(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
  }

 private:
  IrType registerOf(IrType type) const { return ir_.intType(bitsOf(type) <= 32 ? 32 : 64); }

  /// An integer or a `half` in its register, with zeros above it.
  IrValue held(IrValue value) {
    IrType wide = registerOf(LLVMTypeOf(value));
    if (LLVMIsUndef(value) != 0) return LLVMConstNull(wide);
    if (LLVMIsAConstant(value) != nullptr)
      return ir_.resize(ir_.cast(LLVMBitCast, value, ir_.intType(bitsOf(LLVMTypeOf(value)))), wide);
    return needsWidening(value) ? widened_.at(value) : ir_.resize(value, wide);
  }

  IrValue operand(IrValue user, unsigned index, bool isSigned = false) {
    IrValue value = LLVMGetOperand(user, index);
    IrValue wide = held(value);
    const unsigned spare = bitsOf(LLVMTypeOf(wide)) - bitsOf(LLVMTypeOf(value));
    return isSigned && spare != 0 ? ir_.binary(LLVMAShr, ir_.binary(LLVMShl, wide, spare), spare) : wide;
  }

  /// What holds the low bits of `wide` as an integer of this type.
  IrValue cut(IrValue wide, IrType type) {
    if (bitsOf(type) == 1) return ir_.resize(wide, type);
    wide = ir_.resize(wide, registerOf(type));
    return LLVMTypeOf(wide) == type ? wide : ir_.binary(LLVMAnd, wide, (uint64_t{1} << bitsOf(type)) - 1);
  }

  IrValue binary(IrValue instruction, LLVMOpcode opcode) {
    const bool isSigned = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr;
    IrValue left = operand(instruction, 0, isSigned);
    IrValue result = ir_.binary(opcode, left, operand(instruction, 1, isSigned && opcode != LLVMAShr));
    const bool spills =
        isSigned || opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
    return spills || isBool(instruction) ? cut(result, LLVMTypeOf(instruction)) : result;
  }

  IrValue intrinsic(IrValue call) {
    if (isCallOf(call, "llvm.abs"))
      return cut(ir_.overloaded("llvm.abs", {operand(call, 0, true), ir_.i1(false)}), LLVMTypeOf(call));
    const std::string_view name = nameOf(LLVMGetCalledValue(call));
    const bool isSigned = name.starts_with("llvm.s");
    IrValue left = operand(call, 0, isSigned);
    IrValue result = ir_.overloaded(name.substr(0, name.rfind('.')), {left, operand(call, 1, isSigned)});
    return isSigned || isBool(call) ? cut(result, LLVMTypeOf(call)) : result;
  }

  IrValue rebuild(IrValue instruction) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    IrType type = LLVMTypeOf(instruction);
    if (LLVMIsABinaryOperator(instruction) != nullptr) return binary(instruction, opcode);
    switch (opcode) {
      case LLVMCall: return intrinsic(instruction);
      case LLVMPHI: return ir_.phi(registerOf(type));
      case LLVMSelect: {
        IrValue ifTrue = operand(instruction, 1);
        return ir_.select(LLVMGetOperand(instruction, 0), ifTrue, operand(instruction, 2));
      }
      case LLVMICmp: {
        const LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
        IrValue left = operand(instruction, 0, predicate >= LLVMIntSGT);
        return ir_.compare(predicate, left, operand(instruction, 1, predicate >= LLVMIntSGT));
      }
      case LLVMFreeze:
      case LLVMBitCast: return operand(instruction, 0);
      case LLVMZExt: return ir_.resize(operand(instruction, 0), registerOf(type));
      case LLVMSExt: return cut(ir_.resize(operand(instruction, 0, true), registerOf(type), true), type);
      case LLVMTrunc: return cut(operand(instruction, 0), type);
      case LLVMUIToFP:
      case LLVMSIToFP: return ir_.cast(opcode, operand(instruction, 0, opcode == LLVMSIToFP), type);
      case LLVMFPToUI:
      case LLVMFPToSI: return cut(ir_.cast(opcode, LLVMGetOperand(instruction, 0), registerOf(type)), type);
      default: bug("an instruction on a narrow number has not been expanded");
    }
  }

  Builder ir_;
  IrValue kernel_;
  std::unordered_map<IrValue, IrValue> widened_;
};

}  // namespace

void widenToRegisters(IrValue kernel) { Widener(kernel).widen(); }

void defineEverything(IrValue kernel, const Format& format) {
  Builder ir(LLVMGetGlobalParent(kernel));
  for (IrValue instruction : instructionsOf(kernel)) {
    if (!format.hasFreeControlFlow && LLVMIsAPHINode(instruction) != nullptr) continue;
    for (int index = 0; index < LLVMGetNumOperands(instruction); ++index) {
      IrValue operand = LLVMGetOperand(instruction, index);
      if (LLVMIsUndef(operand) != 0) LLVMSetOperand(instruction, index, LLVMConstNull(LLVMTypeOf(operand)));
    }
    if (LLVMIsAFreezeInst(instruction) != nullptr) {
      replaceAndErase(instruction, LLVMGetOperand(instruction, 0));
    } else if (LLVMIsAUnreachableInst(instruction) != nullptr) {
      LLVMPositionBuilderBefore(ir.get(), instruction);
      LLVMBuildRetVoid(ir.get());
      LLVMInstructionEraseFromParent(instruction);
    }
  }
}

}  // namespace kzig::codegen::legalize
