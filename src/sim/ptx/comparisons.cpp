// Comparisons, and the selections that use them.

#include <algorithm>

#include "sim/ptx/instructions.h"
#include "support/lookup.h"

namespace kzig::sim::ptx {
namespace {

using codegen::Builder;
using Text = std::string_view;

struct Relation {
  Text name;
  std::optional<LLVMRealPredicate> ofFloats = {};
  std::optional<LLVMIntPredicate> ofSigned = {};
  std::optional<LLVMIntPredicate> ofUnsigned = {};
};

constexpr auto kRelations = std::to_array<Relation>({
    {"eq", LLVMRealOEQ, LLVMIntEQ, LLVMIntEQ},
    {"ne", LLVMRealONE, LLVMIntNE, LLVMIntNE},
    {"lt", LLVMRealOLT, LLVMIntSLT, LLVMIntULT},
    {"le", LLVMRealOLE, LLVMIntSLE, LLVMIntULE},
    {"gt", LLVMRealOGT, LLVMIntSGT, LLVMIntUGT},
    {"ge", LLVMRealOGE, LLVMIntSGE, LLVMIntUGE},
    {.name = "lo", .ofUnsigned = LLVMIntULT},
    {.name = "ls", .ofUnsigned = LLVMIntULE},
    {.name = "hi", .ofUnsigned = LLVMIntUGT},
    {.name = "hs", .ofUnsigned = LLVMIntUGE},
    {"equ", LLVMRealUEQ},
    {"neu", LLVMRealUNE},
    {"ltu", LLVMRealULT},
    {"leu", LLVMRealULE},
    {"gtu", LLVMRealUGT},
    {"geu", LLVMRealUGE},
    {"num", LLVMRealORD},
    {"nan", LLVMRealUNO},
});

bool isComparable(const Type& type) { return isScalarInteger(type) || isArithmeticFloat(type); }

const Relation& relationNamed(Operation& op, Text name) {
  const auto* found = std::ranges::find(kRelations, name, &Relation::name);
  if (found == kRelations.end()) op.refuse();
  return *found;
}

/// One result for each lane.
Values compare(Operation& op, const Relation& relation, const Type& type, IrValue left, IrValue right) {
  if (!type.isFloat()) {
    const std::optional<LLVMIntPredicate> predicate =
        type.isSigned() ? relation.ofSigned : relation.ofUnsigned;
    if (!predicate) op.refuse();
    return {op.ir.compare(*predicate, left, right)};
  }
  if (!relation.ofFloats) op.refuse();
  const bool flushes = op.take("ftz");
  const auto laneOf = [&](IrValue bits, uint32_t lane) {
    IrValue value = decodeLane(op, op.split(bits, type.lanes)[lane], type);
    return flushes ? flushSubnormal(op.ir, value) : value;
  };
  Values results;
  for (uint32_t lane = 0; lane < type.lanes; ++lane)
    results.push_back(
        LLVMBuildFCmp(op.ir.get(), *relation.ofFloats, laneOf(left, lane), laneOf(right, lane), ""));
  return results;
}

/// The results of `set` or `setp` for both lanes; or for a scalar, the result and that of its complement.
Values compareOperands(Operation& op, const Type& type) {
  const Relation& relation = relationNamed(op, op.takeFirst([](Text /*any*/) { return true; }));
  Values results = compare(op, relation, type, op.read(1, type), op.read(2, type));
  if (type.lanes == 1) results.push_back(op.ir.bitNot(results[0]));
  const Text logic = op.takeAny({"and", "or", "xor"});
  if (logic.empty()) return results;
  const auto opcode = lookUp<LLVMOpcode, Text>(logic, {{"and", LLVMAnd}, {"or", LLVMOr}, {"xor", LLVMXor}});
  for (IrValue& result : results) result = op.ir.binary(opcode, result, op.readPredicate(3));
  return results;
}

}  // namespace

void compareToPredicate(Operation& op) {
  const Values results = compareOperands(op, op.takeType(isComparable));
  op.writePair(results[0], results[1]);
}

void compareToValue(Operation& op) {
  Builder& ir = op.ir;
  const Type& result = op.takeType(isComparable);
  const Type& type = op.takeType(isComparable);
  Values lanes = compareOperands(op, type);
  lanes.resize(type.lanes);
  IrType laneType = ir.intType(result.bits() / type.lanes);
  IrValue truth = result.isFloat() ? ir.resize(ir.i64(encodeFloat(1, result.format)), laneType)
                                   : LLVMConstAllOnes(laneType);
  for (IrValue& lane : lanes) lane = ir.select(lane, truth, LLVMConstNull(laneType));
  op.write(0, op.join(lanes));
}

void select(Operation& op) {
  const Type& type = op.takeType(isStorable);
  op.write(0, op.ir.select(op.readPredicate(3), op.read(1, type), op.read(2, type)));
}

void selectBySign(Operation& op) {
  const Type& type = op.takeType(isStorable);
  const Type& tested = typeNamed(op.takeOne({"s32", "f32"}));
  IrValue isFirst = compare(op, relationNamed(op, "ge"), tested, op.read(3, tested), op.ir.i32(0))[0];
  op.write(0, op.ir.select(isFirst, op.read(1, type), op.read(2, type)));
}

void testFloat(Operation& op) {
  // The bits of `llvm.is.fpclass`. To PTX, zeros are normal.
  constexpr uint32_t kNan = 0x003;
  constexpr uint32_t kInfinite = 0x204;
  constexpr uint32_t kSubnormal = 0x090;
  constexpr uint32_t kNormal = 0x168;
  const Text test = op.takeOne({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const uint32_t classes = lookUp<uint32_t, Text>(test, {{"finite", kNormal | kSubnormal},
                                                         {"infinite", kInfinite},
                                                         {"number", kNormal | kSubnormal | kInfinite},
                                                         {"notanumber", kNan},
                                                         {"normal", kNormal},
                                                         {"subnormal", kSubnormal}});
  const Type& type = typeNamed(op.takeOne({"f32", "f64"}));
  op.write(0,
           op.ir.overloaded("llvm.is.fpclass", {decodeLane(op, op.read(1, type), type), op.ir.i32(classes)}));
}

}  // namespace kzig::sim::ptx
