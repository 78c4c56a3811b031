#include "codegen/legalize/memory/provenance.h"

#include <algorithm>
#include <optional>

#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/passes.h"

namespace kzig::codegen::legalize {
namespace {

void movePointersAsIntegers(Builder& ir, IrValue kernel) {
  std::vector<IrValue> moves = instructionsOf(kernel);
  std::erase_if(moves, [](IrValue instruction) {
    const std::optional<Access> access = accessOf(instruction);
    return !access || !isPointer(access->type);
  });
  for (IrValue instruction : moves) {
    LLVMPositionBuilderBefore(ir.get(), instruction);
    Access access = accessOf(instruction).value();
    IrType pointer = std::exchange(access.type, ir.intType(64));
    for (IrValue* operand : {&access.value, &access.expected}) {
      if (*operand != nullptr) *operand = ir.cast(LLVMPtrToInt, *operand, access.type);
    }
    IrValue old = emit(ir, access, pointerOperandOf(instruction));
    replaceAccess(ir, instruction, old != nullptr ? ir.cast(LLVMIntToPtr, old, pointer) : nullptr);
  }
}

/// Computes constants with instructions at the start of a kernel.
class ConstantExpander {
 public:
  ConstantExpander(Builder& ir, IrValue kernel) : ir_(ir) {
    const std::vector<IrValue> instructions = instructionsOf(kernel);
    LLVMPositionBuilderBefore(ir.get(), instructions.front());
    for (IrValue instruction : instructions) {
      for (int index = 0; index < LLVMGetNumOperands(instruction); ++index) {
        IrValue operand = LLVMGetOperand(instruction, index);
        if (needsExpanding(operand)) LLVMSetOperand(instruction, index, expand(operand));
      }
    }
  }

 private:
  static bool needsExpanding(IrValue value) {
    if (LLVMIsAConstant(value) == nullptr || LLVMIsAFunction(value) != nullptr) return false;
    return isPointer(LLVMTypeOf(value)) || LLVMIsAConstantExpr(value) != nullptr;
  }

  IrValue expand(IrValue constant) {
    if (const auto found = expanded_.find(constant); found != expanded_.end()) return found->second;
    // The `freeze` keeps the builder from folding the expression back together.
    IrValue value = LLVMIsAConstantExpr(constant) != nullptr ? rebuild(constant)
                                                             : LLVMBuildFreeze(ir_.get(), constant, "");
    return expanded_[constant] = value;
  }

  IrValue rebuild(IrValue expression) {
    std::vector<IrValue> operands = operandsOf(expression);
    for (size_t index = 0; index < operands.size(); ++index) {
      if (index == 0 || needsExpanding(operands[index])) operands[index] = expand(operands[index]);
    }
    const LLVMOpcode opcode = LLVMGetConstOpcode(expression);
    if (opcode == LLVMGetElementPtr) {
      return LLVMBuildGEP2(ir_.get(), LLVMGetGEPSourceElementType(expression), operands[0],
                           operands.data() + 1, operands.size() - 1, "");
    }
    return operands.size() == 1 ? ir_.cast(opcode, operands[0], LLVMTypeOf(expression))
                                : ir_.binary(opcode, operands[0], operands[1]);
  }

  Builder& ir_;
  std::unordered_map<IrValue, IrValue> expanded_;
};

/// Nothing if the pointer is made from others, or undefined.
std::optional<Origin> originAt(IrValue pointer) {
  if (LLVMIsAArgument(pointer) != nullptr) return Origin{Origin::Kind::device, pointer};
  switch (LLVMGetInstructionOpcode(pointer)) {
    case LLVMCall:
      return Origin{isCallOf(pointer, calls::kBinding) ? Origin::Kind::binding : Origin::Kind::device,
                    pointer};
    case LLVMAlloca: return Origin{Origin::Kind::object, pointer};
    case LLVMIntToPtr: return Origin{Origin::Kind::integer, pointer};
    case LLVMFreeze: {
      IrValue operand = LLVMGetOperand(pointer, 0);
      if (LLVMIsAGlobalVariable(operand) != nullptr) return Origin{Origin::Kind::object, operand};
      if (LLVMIsAConstantPointerNull(operand) != nullptr) return Origin{Origin::Kind::null, pointer};
      return std::nullopt;
    }
    default: return std::nullopt;
  }
}

/// Adds an origin, to `first` and to all that is made from it.
void spread(Provenance& provenance, Origin origin, IrValue first) {
  const auto number = static_cast<uint32_t>(provenance.origins.size());
  std::vector<IrValue> pending = {first};
  while (!pending.empty()) {
    IrValue pointer = pending.back();
    pending.pop_back();
    std::vector<uint32_t>& numbers = provenance.originsOf[pointer];
    if (!numbers.empty() && numbers.back() == number) continue;
    numbers.push_back(number);
    for (IrValue user : usersOf(pointer)) {
      if (isPointer(LLVMTypeOf(user))) {
        pending.push_back(user);
      } else if (LLVMIsACastInst(user) != nullptr) {
        origin.escapes = true;
      }
    }
  }
  provenance.origins.push_back(origin);
}

void markMixtures(Provenance& provenance) {
  const auto isObject = [&](uint32_t number) {
    return provenance.origins[number].kind == Origin::Kind::object;
  };
  for (const auto& [pointer, numbers] : provenance.originsOf) {
    if (std::ranges::count_if(numbers, isObject) < 2) continue;
    for (const uint32_t number : numbers) provenance.origins[number].mixes = true;
  }
}

}  // namespace

Provenance traceProvenance(IrValue kernel) {
  Builder ir(LLVMGetGlobalParent(kernel));
  movePointersAsIntegers(ir, kernel);
  const ConstantExpander expander(ir, kernel);

  Provenance provenance;
  for (const std::vector<IrValue>& values : {parametersOf(kernel), instructionsOf(kernel)}) {
    for (IrValue value : values) {
      if (!isPointer(LLVMTypeOf(value))) continue;
      provenance.originsOf.try_emplace(value);
      if (const std::optional<Origin> origin = originAt(value)) spread(provenance, *origin, value);
    }
  }
  markMixtures(provenance);
  return provenance;
}

}  // namespace kzig::codegen::legalize
