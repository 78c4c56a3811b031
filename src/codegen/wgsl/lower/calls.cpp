/// Intrinsics, ids and wave operations.

#include <array>

#include "codegen/legalize/floats/floats.h"
#include "codegen/legalize/ir.h"
#include "codegen/wgsl/lower/kernel.h"
#include "codegen/wgsl/lower/literals.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::wgsl {
namespace {

namespace calls = legalize::calls;

/// WGSL refuses a constant lane from this on.
constexpr uint32_t kMostLanes = 128;

constexpr auto kInputs = std::to_array<Input>({
    {calls::kItemId, "local_invocation_id", "item_id", true, true},
    {calls::kGroupId, "workgroup_id", "group_id", true, false},
    {calls::kLaneId, "subgroup_invocation_id", "lane_id", false, true},
    {calls::kWaveSize, "subgroup_size", "wave_size", false, false},
});

struct Intrinsic {
  std::string_view name;
  /// The builtin or helper for 32 bits.
  const char* function;
  unsigned operands = 1;
  /// The helper for 64.
  const char* onPairs = nullptr;
};

constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"llvm.umin", "min_u32", 2, "min64"},
    {"llvm.umax", "max_u32", 2, "max64"},
    {"llvm.smin", "min_i32", 2, "signed_min64"},
    {"llvm.smax", "max_i32", 2, "signed_max64"},
    {"llvm.abs", "abs_i32", 1, "abs64"},
    {"llvm.ctpop", "countOneBits"},
    {"llvm.ctlz", "countLeadingZeros"},
    {"llvm.cttz", "countTrailingZeros"},
    {"llvm.bitreverse", "reverseBits"},
    {"llvm.minnum", "min_number", 2},
    {"llvm.maxnum", "max_number", 2},
    {calls::kVeil, "strict", 2},
    {"llvm.fabs", "abs_f32"},
    {"llvm.sqrt", "sqrt_f32"},
    {"llvm.floor", "floor_f32"},
    {"llvm.ceil", "ceil_f32"},
    {"llvm.trunc", "trunc_f32"},
    {"llvm.rint", "round"},
    {"llvm.nearbyint", "round"},
    {"llvm.roundeven", "round"},
    {"llvm.fma", "fma_f32", 3},
    {"llvm.fmuladd", "fma_f32", 3},
    {"llvm.sin", "sin"},
    {"llvm.cos", "cos"},
    {"llvm.tan", "tan_f32"},
    {"llvm.exp", "exp_f32"},
    {"llvm.exp2", "exp2_f32"},
    {"llvm.log", "log_f32"},
    {"llvm.log2", "log2"},
});

Expression lowerIntrinsic(Kernel& kernel, IrValue instruction, const Intrinsic& intrinsic) {
  const bool isPair = typeOf(LLVMTypeOf(instruction)) == Type::vec2u;
  std::string function = isPair ? intrinsic.onPairs : intrinsic.function;
  if (function.ends_with("_number") && (LLVMGetFastMathFlags(instruction) & LLVMFastMathNoNaNs) != 0)
    function = function == "min_number" ? "min_f32" : "max_f32";
  const bool isSigned = function.ends_with("_i32");
  Expression result = call(std::move(function), {});
  for (unsigned index = 0; index < intrinsic.operands; ++index)
    result.operands.push_back(isSigned ? kernel.signedOperand(instruction, index)
                                       : kernel.operand(instruction, index));
  return isSigned ? call("u32", {std::move(result)}) : result;
}

Expression lowerWaveOperation(Kernel& kernel, IrValue instruction) {
  constexpr Traits kOfWave = {.varies = true, .hasEffect = true};
  kernel.usesWaves = true;
  Expression value = kernel.valueOf(LLVMGetOperand(instruction, 0));
  IrValue second = LLVMGetOperand(instruction, 1);
  if (isCallOf(instruction, calls::kHalfBallot))
    return call("half_ballot", {std::move(value), kernel.valueOf(second)}).with(kOfWave);
  Expression lane =
      LLVMIsConstant(second) != 0 ? word(bitsOfConstant(second) % kMostLanes) : kernel.valueOf(second);
  return call("subgroupShuffle", {std::move(value), std::move(lane)}).with(kOfWave);
}

}  // namespace

Expression readInput(Kernel& kernel, IrValue value) {
  if (LLVMIsACallInst(value) == nullptr) return {};
  for (const Input& input : kInputs) {
    if (!isCallOf(value, input.call)) continue;
    std::string& parameter = kernel.inputs[&input];
    if (parameter.empty()) parameter = kernel.scope.declare(input.parameter);
    Expression whole = name(parameter).with({.varies = input.varies});
    if (input.isVector) return member(std::move(whole), std::string(1, "xyz"[constantOperand(value, 0)]));
    kernel.usesWaves = true;
    return whole;
  }
  return {};
}

Expression lowerCall(Kernel& kernel, IrValue call) {
  if (isCallOf(call, calls::kPushed)) return kernel.parameters.read(call);
  if (isCallOf(call, calls::kHalfBallot) || isCallOf(call, calls::kShuffle))
    return lowerWaveOperation(kernel, call);
  for (const Intrinsic& intrinsic : kIntrinsics) {
    if (isCallOf(call, intrinsic.name)) return lowerIntrinsic(kernel, call, intrinsic);
  }
  bug(fmt::format("a call of '{}' has reached the WGSL writer", nameOf(LLVMGetCalledValue(call))));
}

}  // namespace kzig::codegen::wgsl
