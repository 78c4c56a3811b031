#include "codegen/legalize/verify.h"

#include <llvm-c/Analysis.h>

#include <algorithm>
#include <array>

#include "codegen/legalize/floats/floats.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

using Names = std::initializer_list<std::string_view>;

void require(bool holds, IrValue value, std::string_view promise) {
  if (holds) return;
  char* printed = LLVMPrintValueToString(value);
  const std::string text = LLVMIsAFunction(value) != nullptr ? std::string(nameOf(value)) : printed;
  LLVMDisposeMessage(printed);
  bug(fmt::format("legalisation promises that {}, but left: {}", promise, text));
}

template <typename Check>
void forEachInstruction(LLVMModuleRef module, Check check) {
  forEachKernel(module, [&](IrValue kernel) { std::ranges::for_each(instructionsOf(kernel), check); });
}

bool isCallOfAny(IrValue call, Names names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return isCallOf(call, name); });
}

bool isLegalFloat(IrType type) {
  const LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

bool isLegalType(IrType type) {
  if (isInteger(type)) return bitsOf(type) <= 64;
  const LLVMTypeKind kind = LLVMGetTypeKind(type);
  return isLegalFloat(type) || isPointer(type) || kind == LLVMVoidTypeKind || kind == LLVMLabelTypeKind;
}

bool isLegalCall(IrValue call) {
  const std::string_view name = nameOf(LLVMGetCalledValue(call));
  if (name.starts_with("kzig.spirv.")) return true;
  if (isCallOfAny(call, {"llvm.trap", calls::kItemId, calls::kGroupId, calls::kGroupSize, calls::kGroupCount,
                         calls::kWaveSize, calls::kWaveId, calls::kLaneId})) {
    return true;
  }
  IrType type = LLVMTypeOf(call);
  if (isInteger(type)) {
    return isCallOfAny(call, {"llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax", "llvm.abs"}) ||
           (bitsOf(type) == 32 &&
            isCallOfAny(call, {"llvm.ctpop", "llvm.ctlz", "llvm.cttz", "llvm.bitreverse"}));
  }
  if (!isLegalFloat(type)) return false;
  return isCallOfAny(call, {"llvm.fabs", "llvm.sqrt", "llvm.floor", "llvm.ceil", "llvm.trunc", "llvm.rint",
                            "llvm.nearbyint", "llvm.roundeven", "llvm.fma", "llvm.fmuladd", "llvm.minnum",
                            "llvm.maxnum"}) ||
         (bitsOf(type) == 32 && isCallOfAny(call, {"llvm.sin", "llvm.cos", "llvm.tan", "llvm.exp",
                                                   "llvm.exp2", "llvm.log", "llvm.log2"}));
}

/// What a load, a store or an atomic update moves; null for other instructions.
IrType accessedType(IrValue instruction) {
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMLoad || opcode == LLVMAtomicRMW) return LLVMTypeOf(instruction);
  if (opcode == LLVMStore) return LLVMTypeOf(LLVMGetOperand(instruction, 0));
  return opcode == LLVMAtomicCmpXchg ? LLVMTypeOf(LLVMGetOperand(instruction, 1)) : nullptr;
}

void checkTypes(IrValue instruction) {
  constexpr std::array kForbidden = {LLVMFRem,   LLVMVAArg,  LLVMIndirectBr, LLVMCallBr,
                                     LLVMInvoke, LLVMResume, LLVMLandingPad};
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  require(std::ranges::count(kForbidden, opcode) == 0, instruction, "every instruction is an allowed one");
  require(opcode == LLVMAtomicCmpXchg || isLegalType(LLVMTypeOf(instruction)), instruction,
          "a value is a scalar of up to 64 bits");
  for (IrValue operand : operandsOf(instruction)) {
    const bool isExchanged = opcode == LLVMExtractValue && opcodeOf(operand) == LLVMAtomicCmpXchg;
    require(isExchanged || isLegalType(LLVMTypeOf(operand)), instruction,
            "an operand is a scalar of up to 64 bits");
  }
  if (opcode == LLVMCall) require(isLegalCall(instruction), instruction, "a call is of a listed name");
  if (IrType type = accessedType(instruction))
    require(bitsOf(type) >= 8 && std::has_single_bit(bitsOf(type)), instruction,
            "an access has 8 to 64 bits");
}

void checkMemory(IrValue access, IrType type) {
  IrValue address = LLVMGetOperand(access, addressOperandOf(access));
  require(addressSpaceOf(address) == kGlobal || isCallOf(address, calls::kElement), access,
          "memory is the device's, or an array's element");
  require(!isPointer(type), access, "no pointer is accessed");
  require(LLVMGetAlignment(access) >= bytesOf(type), access, "an access is naturally aligned");
}

bool computesWithHalf(IrValue instruction) {
  constexpr std::array kMoves = {LLVMLoad, LLVMStore, LLVMPHI, LLVMSelect, LLVMBitCast, LLVMFreeze};
  const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (std::ranges::count(kMoves, opcode) != 0) return false;
  if (opcode == LLVMCall && nameOf(LLVMGetCalledValue(instruction)).starts_with("kzig.spirv.")) return false;
  const auto isHalf = [](IrValue value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMHalfTypeKind; };
  return isHalf(instruction) || std::ranges::any_of(operandsOf(instruction), isHalf);
}

void checkDoubles(IrValue instruction, Doubles doubles) {
  if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMDoubleTypeKind) return;
  require(doubles != Doubles::none, instruction, "there is no double");
  if (doubles == Doubles::full || LLVMIsAIntrinsicInst(instruction) == nullptr) return;
  require(isCallOfAny(instruction, {"llvm.fabs", "llvm.fma", "llvm.fmuladd", "llvm.minnum", "llvm.maxnum"}),
          instruction, "a double has only basic operations");
}

void checkBound(IrValue instruction, const Format& format) {
  for (IrValue operand : operandsOf(instruction)) {
    IrType type = LLVMTypeOf(operand);
    require(LLVMIsAConstantExpr(operand) == nullptr, instruction, "a constant is a number");
    require(LLVMIsUndef(operand) == 0 || !format.hasFreeControlFlow, instruction, "no operand is undefined");
    if (isInteger(type) || isLegalFloat(type))
      require(bitsOf(type) == 1 || bitsOf(type) == 32 || bitsOf(type) == 64, instruction,
              "a number fills its register");
  }
  require(!isPointer(LLVMTypeOf(instruction)) || LLVMIsAAllocaInst(instruction) != nullptr ||
              isCallOf(instruction, calls::kElement),
          instruction, "a pointer is an array or its element");
  if (LLVMIsACallInst(instruction) == nullptr) return;
  const std::string_view name = nameOf(LLVMGetCalledValue(instruction));
  if (!name.starts_with("kzig.") && !name.starts_with("llvm.spv.")) return;
  require(isCallOfAny(instruction,
                      {calls::kItemId, calls::kGroupId, calls::kWaveSize, calls::kLaneId, calls::kBarrier,
                       calls::kHalfBallot, calls::kShuffle, calls::kPushed, calls::kElement, calls::kVeil}),
          instruction, "the launch is fixed");
}

}  // namespace

void verifyCalls(LLVMModuleRef module) {
  for (IrValue function : functionsOf(module))
    require(isKernel(function), function, "only kernels have bodies");
  forEachInstruction(module, [](IrValue instruction) {
    std::vector<IrValue> operands = operandsOf(instruction);
    if (LLVMIsACallInst(instruction) != nullptr) {
      require(LLVMIsAFunction(operands.back()) != nullptr, instruction, "every call is direct");
      operands.pop_back();
    }
    require(std::ranges::none_of(operands, LLVMIsAFunction), instruction, "only a call refers to a function");
  });
}

void verifyTypes(LLVMModuleRef module) { forEachInstruction(module, checkTypes); }

void verifyFinal(LLVMModuleRef module, const Format& format) {
  for (IrValue function : functionsOf(module))
    require(LLVMVerifyFunction(function, LLVMReturnStatusAction) == 0, function, "its IR is valid");
  verifyCalls(module);
  verifyTypes(module);
  forEachInstruction(module, [&](IrValue instruction) {
    require(LLVMIsASwitchInst(instruction) == nullptr, instruction, "there is no switch");
    require(!isCallOf(instruction, "llvm.trap"), instruction, "a trap has become a return");
    require(format.hasHalfArithmetic || !computesWithHalf(instruction), instruction, "a half is only moved");
    if (IrType type = accessedType(instruction)) checkMemory(instruction, type);
    checkDoubles(instruction, format.doubles);
    if (!format.hasAddresses) checkBound(instruction, format);
  });
}

}  // namespace kzig::codegen::legalize
