/// Intrinsics, and the functions that stand for the device's own features.

#include <algorithm>
#include <numbers>

#include "codegen/dxil/kernel.h"
#include "codegen/dxil/passes.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::codegen::dxil {
namespace {

namespace calls = legalize::calls;

/// For an operation that takes the call's own arguments.
template <Op Operation>
Value direct(Kernel& kernel, IrValue call) {
  std::vector<Value> arguments;
  for (unsigned index = 0; index < LLVMGetNumArgOperands(call); ++index)
    arguments.push_back(kernel.operand(call, index));
  return kernel.code.call(Operation, arguments, precisionOf(call));
}

// ---- Arithmetic

/// For an operation that DXIL does not have for `double`.
template <Op Operation>
Value onSingle(Kernel& kernel, IrValue call) {
  invariant(kernel.typeOf(call) == kernel.module.types.f32, "DXIL has no such operation on doubles");
  return direct<Operation>(kernel, call);
}

/// Only `double` has one that is sure to be fused. For `float`, lib/runtime/math/fused.zig tests the device.
Value fusedMultiplyAdd(Kernel& kernel, IrValue call) {
  const bool isDouble = kernel.typeOf(call) == kernel.module.types.f64;
  return isDouble ? direct<Op::fused_multiply_add>(kernel, call) : direct<Op::multiply_add>(kernel, call);
}

Value scaled(Kernel& kernel, IrValue call, Value number, double factor) {
  const Value constant = kernel.valueOf(floatConstant(LLVMTypeOf(call), factor));
  return kernel.code.binary(bitc::BINOP_MUL, number, constant, precisionOf(call));
}

Value naturalExponential(Kernel& kernel, IrValue call) {
  const Value exponent = scaled(kernel, call, kernel.operand(call, 0), std::numbers::log2e);
  return kernel.code.call(Op::exp2, {exponent}, precisionOf(call));
}

/// The validator refuses the logarithm of a constant infinity, so no constant is given as it is.
Value binaryLogarithm(Kernel& kernel, IrValue call) {
  Value number = kernel.operand(call, 0);
  if (number.kind == Value::Kind::constant) number = kernel.code.join(kernel.code.split(number), number.type);
  return kernel.code.call(Op::log2, {number}, precisionOf(call));
}

Value naturalLogarithm(Kernel& kernel, IrValue call) {
  return scaled(kernel, call, binaryLogarithm(kernel, call), std::numbers::ln2);
}

template <Op Search>
Value countZeros(Kernel& kernel, IrValue call) {
  const Value position = kernel.code.call(Search, {kernel.operand(call, 0)});
  return kernel.code.call(Op::umin, {position, kernel.module.word(32)});
}

// ---- The device

/// A constant buffer is read in rows of four words.
Value readUniform(Kernel& kernel, IrValue call) {
  const uint64_t word = constantOperand(call, 0) / 4;
  const Value row = kernel.code.call(Op::load_uniform_row, {kernel.uniforms, kernel.module.word(word / 4)});
  return kernel.code.extract(row, word % 4, kernel.module.types.i32);
}

Value halfBallot(Kernel& kernel, IrValue call) {
  Code& code = kernel.code;
  const Value lanes = code.call(Op::ballot, {kernel.operand(call, 0)});
  const Value isSecond = kernel.operand(call, 1);
  const auto word = [&](unsigned index) {
    const Value ofFirst = code.extract(lanes, index, kernel.module.types.i32);
    return code.select(isSecond, code.extract(lanes, index + 2, ofFirst.type), ofFirst);
  };
  return code.join({word(0), word(1)}, kernel.module.types.i64);
}

Value barrier(Kernel& kernel, IrValue /*call*/) {
  writeBarrier(kernel);
  return {};
}

struct Callee {
  std::string_view name;
  Value (*write)(Kernel&, IrValue call);
};

constexpr auto kCallees = std::to_array<Callee>({
    // The access that uses an element finds it.
    {calls::kElement, [](Kernel&, IrValue) { return Value{}; }},
    {calls::kPushed, readUniform},
    {calls::kItemId, direct<Op::item_id>},
    {calls::kGroupId, direct<Op::group_id>},
    {kDispatchId, direct<Op::dispatch_id>},
    {kItemIndex, direct<Op::item_index>},
    {calls::kWaveSize, direct<Op::wave_size>},
    {calls::kLaneId, direct<Op::lane_id>},
    {calls::kHalfBallot, halfBallot},
    {calls::kShuffle, direct<Op::read_lane>},
    {calls::kBarrier, barrier},

    {"llvm.smin", direct<Op::smin>},
    {"llvm.smax", direct<Op::smax>},
    {"llvm.umin", direct<Op::umin>},
    {"llvm.umax", direct<Op::umax>},
    {"llvm.abs", writeAbsolute},
    {"llvm.ctpop", direct<Op::count_bits>},
    {"llvm.ctlz", countZeros<Op::first_bit_high>},
    {"llvm.cttz", countZeros<Op::first_bit_low>},
    {"llvm.bitreverse", direct<Op::reverse_bits>},

    {"llvm.fabs", writeAbsolute},
    // Of a NaN and a number, both give the number, as LLVM's do.
    {"llvm.minnum", direct<Op::fmin>},
    {"llvm.maxnum", direct<Op::fmax>},
    {"llvm.fma", fusedMultiplyAdd},
    {"llvm.fmuladd", direct<Op::multiply_add>},
    {"llvm.sqrt", onSingle<Op::sqrt>},
    {"llvm.floor", onSingle<Op::floor>},
    {"llvm.ceil", onSingle<Op::ceil>},
    {"llvm.trunc", onSingle<Op::trunc>},
    {"llvm.rint", onSingle<Op::round_even>},
    {"llvm.nearbyint", onSingle<Op::round_even>},
    {"llvm.roundeven", onSingle<Op::round_even>},
    {"llvm.sin", onSingle<Op::sin>},
    {"llvm.cos", onSingle<Op::cos>},
    {"llvm.tan", onSingle<Op::tan>},
    {"llvm.exp2", onSingle<Op::exp2>},
    {"llvm.exp", naturalExponential},
    {"llvm.log2", binaryLogarithm},
    {"llvm.log", naturalLogarithm},
});

}  // namespace

Value writeCall(Kernel& kernel, IrValue call) {
  const auto* callee =
      std::ranges::find_if(kCallees, [&](const Callee& row) { return isCallOf(call, row.name); });
  if (callee == kCallees.end())
    bug(fmt::format("a call of '{}' has reached the DXIL writer", nameOf(LLVMGetCalledValue(call))));
  return callee->write(kernel, call);
}

}  // namespace kzig::codegen::dxil
