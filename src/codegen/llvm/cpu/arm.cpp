/// The Procedure Call Standard for the Arm Architecture, sections 6.4, 6.5 and 7.1.

#include <algorithm>
#include <array>

#include "codegen/llvm/cpu/c_types.h"
#include "codegen/llvm/cpu/platform.h"

namespace kzig::codegen {
namespace {

using Kind = Passing::Kind;

constexpr uint32_t kWord = 4;

/// Arguments are never aligned to more.
uint32_t argumentAlignment(Type type) { return std::clamp(type.alignment(), kWord, 2 * kWord); }

/// None for what goes in general registers as mere words, or in memory.
std::optional<Passing> passAsItself(Unit& unit, Type type, bool usesFloatRegisters) {
  if (!type.hasRuntimeBits()) return Passing{type};
  const bool isShortVector = isPlainVector(unit, type) && (type.size() == 8 || type.size() == 16);
  if ((isCScalar(unit, type) && type.size() <= 8) || isShortVector) return passScalar(unit, type, 8 * kWord);
  IrType array = usesFloatRegisters ? homogeneousArray(unit, type) : nullptr;
  if (array == nullptr || LLVMGetTypeKind(LLVMGetElementType(array)) == LLVMHalfTypeKind) return std::nullopt;
  return Passing{type, Kind::bytes, {{array}}};
}

FunctionAbi assign(Unit& unit, const CallTypes& call, bool usesFloatRegisters) {
  FunctionAbi abi;
  if (std::optional<Passing> result = passAsItself(unit, call.result, usesFloatRegisters)) {
    abi.result = std::move(*result);
  } else {
    abi.result = call.result.size() <= kWord ? passWords(unit, call.result, kWord)
                                             : passAddress(unit, call.result, Kind::reference);
  }
  // Either way the words fill the registers and go on to the stack; `byval` is only less code.
  constexpr uint64_t kMostLoadedBytes = 64;
  for (const Type type : call.arguments) {
    if (std::optional<Passing> passing = passAsItself(unit, type, usesFloatRegisters)) {
      abi.parameters.push_back(std::move(*passing));
    } else if (type.size() > kMostLoadedBytes && type.alignment() == argumentAlignment(type)) {
      abi.parameters.push_back(passAddress(unit, type, Kind::stack_copy));
    } else {
      abi.parameters.push_back(passWords(unit, type, argumentAlignment(type)));
    }
  }
  return abi;
}

FunctionAbi baseStandard(Unit& unit, const CallTypes& call) { return assign(unit, call, false); }

FunctionAbi floatVariant(Unit& unit, const CallTypes& call) { return assign(unit, call, !call.isVariadic); }

constexpr std::array kConventions = {
    Convention{"arm_aapcs_vfp", LLVMCCallConv, floatVariant},
    Convention{"arm_aapcs", LLVMARMAAPCSCallConv, baseStandard},
};

class ArmPlatform final : public CpuPlatform {
 public:
  explicit ArmPlatform(const Target& forTarget)
      : CpuPlatform(forTarget, {.intrinsicPrefix = "llvm.arm."}, kConventions) {}

 private:
  void takeVariadic(Frame& frame, const Place& list, Type type, const Place& result) const override {
    takeFromSlot(frame, list, {kWord, argumentAlignment(type)}, type, result);
  }
};

}  // namespace

std::unique_ptr<Platform> makeArmPlatform(const Target& target) {
  return std::make_unique<ArmPlatform>(target);
}

}  // namespace kzig::codegen
