/// Arithmetic, comparisons and bit operations. A vector's are a loop over its lanes.

#include <array>

#include "air/op_info.h"
#include "codegen/c/instructions.h"
#include "support/split_join.h"

namespace kzig::codegen::c {
namespace {

using air::Inst;
using Operands = std::vector<Scalar>;

Operands lanesOf(Frame& frame, const Inst& inst, const std::string& index) {
  Operands lanes;
  for (const air::Ref operand : inst.operands) lanes.push_back(frame.lane(operand, index));
  return lanes;
}

/// `compute` takes `Scalars` and one lane of each operand.
template <typename Compute>
void mapLanes(Frame& frame, const Inst& inst, const Compute& compute) {
  frame.defineLanes(inst, [&](const std::string& index) -> Expression {
    return compute(frame.unit.scalars, lanesOf(frame, inst, index));
  });
}

}  // namespace

void emitBinary(Frame& frame, const Inst& inst, const Operator& operation) {
  mapLanes(frame, inst,
           [&](Scalars& scalars, const Operands& x) { return scalars.binary(operation, x[0], x[1]).text; });
}

void emitSaturating(Frame& frame, const Inst& inst, const Operator& operation) {
  mapLanes(frame, inst,
           [&](Scalars& scalars, const Operands& x) { return scalars.saturating(operation, x[0], x[1]); });
}

void emitOverflows(Frame& frame, const Inst& inst, const Operator& operation) {
  mapLanes(frame, inst,
           [&](Scalars& scalars, const Operands& x) { return scalars.overflows(operation, x[0], x[1]); });
}

void emitChecked(Frame& frame, const Inst& inst, const Operator& operation) {
  if (!inst.type.hasRuntimeBits()) return;
  const bool isVector = inst.type.isVector();
  const Operands x = lanesOf(frame, inst, "i");
  if (!isVector && isExactInteger(inst.type)) {
    return emitExitIf(frame, inst,
                      fmt::format("__builtin_{}_overflow({}, {}, &{})", operation.name, x[0].text, x[1].text,
                                  frame.result(inst)));
  }
  if (isVector) frame.openLoop(std::to_string(inst.type.length()));
  emitExitIf(frame, inst, frame.unit.scalars.overflows(operation, x[0], x[1]));
  if (isVector) frame.out.close();
  emitBinary(frame, inst, operation);
}

void emitCompare(Frame& frame, const Inst& inst, std::string_view relation) {
  mapLanes(frame, inst,
           [&](Scalars& scalars, const Operands& x) { return scalars.compare(relation, x[0], x[1]); });
}

void emitAbs(Frame& frame, const Inst& inst) {
  mapLanes(frame, inst,
           [&](Scalars& scalars, const Operands& x) { return scalars.abs(x[0], inst.type.scalar()); });
}

/// gcc would negate an `f16` as a `float`, which changes a signalling NaN.
void emitNegate(Frame& frame, const Inst& inst) {
  const bool isHalf = inst.type.scalar().floatFormat() == FloatFormat::f16;
  mapLanes(frame, inst, [&](Scalars&, const Operands& x) {
    return isHalf ? fmt::format("f16_negate({})", x[0].text) : fmt::format("(-{})", x[0].text);
  });
}

void emitFloatFunction(Frame& frame, const Inst& inst) {
  mapLanes(frame, inst, [&](Scalars&, const Operands& x) {
    std::vector<std::string_view> arguments;
    for (const Scalar& argument : x) arguments.push_back(bare(argument.text));
    return fmt::format("{}_{}({})", frame.unit.types.name(x[0].type), air::infoOf(inst.op).name,
                       join(arguments, ", "));
  });
}

void emitBitNot(Frame& frame, const Inst& inst) {
  mapLanes(frame, inst, [](Scalars& scalars, const Operands& x) { return scalars.bitNot(x[0]); });
}

void emitShift(Frame& frame, const Inst& inst) {
  mapLanes(frame, inst, [&](Scalars& scalars, const Operands& x) {
    if (inst.op == air::Op::shl_sat) return scalars.shiftLeftSaturating(x[0], x[1]);
    return (inst.op == air::Op::shl ? scalars.shiftLeft(x[0], x[1]) : scalars.shiftRight(x[0], x[1])).text;
  });
}

void emitBitCount(Frame& frame, const Inst& inst) {
  mapLanes(frame, inst, [&](Scalars& scalars, const Operands& x) {
    return scalars.countBits(air::infoOf(inst.op).name, x[0], inst.type.scalar());
  });
}

void emitReverse(Frame& frame, const Inst& inst) {
  mapLanes(frame, inst, [&](Scalars& scalars, const Operands& x) {
    return scalars.reverse(air::infoOf(inst.op).name, x[0]);
  });
}

void emitSelect(Frame& frame, const Inst& inst) {
  mapLanes(frame, inst, [](Scalars&, const Operands& x) {
    return fmt::format("({} ? {} : {})", x[0].text, x[1].text, x[2].text);
  });
}

void emitReduce(Frame& frame, const Inst& inst) {
  // In the order of `air::Reduction`.
  constexpr std::array kOperations = {kAnd, kOr, kXor, kMin, kMax, kAdd, kMul};
  const Operator& operation = kOperations.at(static_cast<size_t>(inst.detail.reduction));
  const air::Ref vector = inst.operands[0];
  const Scalar total = {inst.type, frame.result(inst)};
  frame.out.line("{} = {};", total.text, bare(frame.lane(vector, "0").text));
  frame.openLoop(std::to_string(vector.type().length()), 1);
  frame.out.line("{} = {};", total.text,
                 bare(frame.unit.scalars.binary(operation, total, frame.lane(vector, "i")).text));
  frame.out.close();
}

}  // namespace kzig::codegen::c
