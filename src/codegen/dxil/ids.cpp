#include <optional>
#include <unordered_map>

#include "codegen/dxil/passes.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"

namespace kzig::codegen::dxil {
namespace {

namespace calls = legalize::calls;

constexpr size_t kDimensions = 3;
/// Direct3D launches at most 65,535 groups in a dimension.
constexpr uint64_t kLastGroup = 65'534;

/// A sum of ids, by the factor of each: first the item's three, and then the group's.
using Sum = std::array<uint64_t, 2 * kDimensions>;

/// Finds the values that are such sums, and that are too small ever to wrap.
class SumFinder {
 public:
  explicit SumFinder(const std::array<uint32_t, kDimensions>& groupSize) {
    for (size_t axis = 0; axis < kDimensions; ++axis) {
      greatest_[axis] = groupSize[axis] - 1;
      greatest_[kDimensions + axis] = kLastGroup;
    }
  }

  /// Operands must be visited before their users.
  std::optional<Sum> visit(IrValue instruction) {
    const std::optional<Sum> sum = compute(instruction);
    if (!sum || mayWrap(*sum)) return {};
    return sums_[instruction] = simplified(*sum);
  }

  /// Without the ids that are always 0.
  Sum simplified(Sum sum) const {
    for (size_t term = 0; term < sum.size(); ++term) {
      if (greatest_[term] == 0) sum[term] = 0;
    }
    return sum;
  }

 private:
  std::optional<Sum> operand(IrValue user, unsigned index) const {
    const auto found = sums_.find(LLVMGetOperand(user, index));
    return found != sums_.end() ? std::optional(found->second) : std::nullopt;
  }

  std::optional<Sum> compute(IrValue instruction) const {
    IrType type = LLVMTypeOf(instruction);
    if (!isInteger(type) || bitsOf(type) < 32) return {};
    switch (LLVMGetInstructionOpcode(instruction)) {
      case LLVMCall: return ofId(instruction);
      case LLVMZExt:
      case LLVMTrunc: return operand(instruction, 0);
      case LLVMOr: return LLVMGetIsDisjoint(instruction) != 0 ? add(instruction) : std::nullopt;
      case LLVMAdd: return add(instruction);
      case LLVMMul:
      case LLVMShl: return scale(instruction);
      default: return {};
    }
  }

  static std::optional<Sum> ofId(IrValue call) {
    const bool isOfGroup = isCallOf(call, calls::kGroupId);
    if (!isOfGroup && !isCallOf(call, calls::kItemId)) return {};
    Sum sum = {};
    sum.at((isOfGroup ? kDimensions : 0) + constantOperand(call, 0)) = 1;
    return sum;
  }

  std::optional<Sum> add(IrValue instruction) const {
    std::optional<Sum> left = operand(instruction, 0);
    const std::optional<Sum> right = operand(instruction, 1);
    if (!left || !right) return {};
    for (size_t term = 0; term < left->size(); ++term) (*left)[term] += (*right)[term];
    return left;
  }

  std::optional<Sum> scale(IrValue instruction) const {
    constexpr uint64_t kGreatestShift = 10;
    const bool isShift = LLVMGetInstructionOpcode(instruction) == LLVMShl;
    const bool isSwapped = !isShift && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)) != nullptr;
    std::optional<Sum> sum = operand(instruction, isSwapped ? 1 : 0);
    IrValue constant = LLVMGetOperand(instruction, isSwapped ? 0 : 1);
    if (!sum || LLVMIsAConstantInt(constant) == nullptr) return {};
    const uint64_t number = LLVMConstIntGetZExtValue(constant);
    // No group has more items than this.
    if (number > (isShift ? kGreatestShift : 1U << kGreatestShift)) return {};
    for (uint64_t& factor : *sum) factor *= isShift ? uint64_t{1} << number : number;
    return sum;
  }

  bool mayWrap(const Sum& sum) const {
    uint64_t bound = 0;
    for (size_t term = 0; term < sum.size(); ++term) bound += sum[term] * greatest_[term];
    return bound > UINT32_MAX;
  }

  Sum greatest_ = {};
  std::unordered_map<IrValue, Sum> sums_;
};

/// Null if DXIL has no id for the sum.
IrValue emitId(Builder& ir, const Sum& sum, const SumFinder& finder,
               const std::array<uint32_t, kDimensions>& size) {
  if (sum == finder.simplified({1, size[0], uint64_t{size[0]} * size[1]}))
    return legalize::callPure(ir, kItemIndex, ir.intType(32), {});
  for (uint32_t axis = 0; axis < kDimensions; ++axis) {
    Sum dispatchId = {};
    dispatchId[axis] = 1;
    dispatchId[kDimensions + axis] = size[axis];
    if (sum == finder.simplified(dispatchId))
      return legalize::callPure(ir, kDispatchId, ir.intType(32), {ir.i32(axis)});
  }
  return nullptr;
}

}  // namespace

void recognizeIds(IrValue kernel, const std::array<uint32_t, 3>& groupSize) {
  SumFinder finder(groupSize);
  std::vector<std::pair<IrValue, Sum>> found;
  for (IrBlock block : reversePostorder(kernel)) {
    for (IrValue instruction : instructionsOf(block)) {
      if (const std::optional<Sum> sum = finder.visit(instruction)) found.emplace_back(instruction, *sum);
    }
  }
  // Users go first, so that the terms of a replaced sum are found unused.
  Builder ir(LLVMGetGlobalParent(kernel));
  for (; !found.empty(); found.pop_back()) {
    const auto& [instruction, sum] = found.back();
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (LLVMGetFirstUse(instruction) == nullptr) {
      LLVMInstructionEraseFromParent(instruction);
    } else if (opcode == LLVMAdd || opcode == LLVMOr) {
      LLVMPositionBuilderBefore(ir.get(), instruction);
      if (IrValue id = emitId(ir, sum, finder, groupSize))
        replaceAndErase(instruction, ir.resize(id, LLVMTypeOf(instruction)));
    }
  }
}

}  // namespace kzig::codegen::dxil
