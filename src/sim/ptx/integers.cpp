// Integer arithmetic. Where an opcode has float forms too, its handler passes those on.

#include "codegen/ir/edit.h"
#include "sim/ptx/instructions.h"

namespace kzig::sim::ptx {
namespace {

using codegen::laneBits;

IrValue widen(Operation& op, IrValue value, bool isSigned) {
  return op.ir.resize(value, op.ir.intType(2 * laneBits(LLVMTypeOf(value))), isSigned);
}

/// `a + b` or `a - b`, with the carry flag if the opcode ends in `c`. `.cc` sets that flag.
IrValue addWithCarry(Operation& op, IrValue a, IrValue b, LLVMOpcode opcode) {
  codegen::Builder& ir = op.ir;
  const bool readsCarry = op.opcode().ends_with('c');
  const bool setsCarry = op.take("cc");
  if (!readsCarry && !setsCarry) return ir.binary(opcode, a, b);
  IrValue wide = ir.binary(opcode, widen(op, a, false), widen(op, b, false));
  if (readsCarry)
    wide = ir.binary(opcode, wide, ir.resize(codegen::readSlot(ir, op.body.carry()), LLVMTypeOf(wide)));
  const Values halves = op.split(wide, 2);
  if (setsCarry) ir.store(ir.compare(LLVMIntNE, halves[1], 0), {op.body.carry()});
  return halves[0];
}

/// The last step of `mad` and its relatives, and nothing for `mul`.
void addToProduct(Operation& op, IrValue product, const Type& type) {
  if (!op.opcode().starts_with("mad")) return op.write(0, product);
  IrValue addend = op.read(3, type);
  op.write(0, op.take("sat") ? op.ir.overloaded("llvm.sadd.sat", {product, addend})
                             : addWithCarry(op, product, addend, LLVMAdd));
}

}  // namespace

IrValue clampInteger(Operation& op, IrValue value, bool isSigned, uint32_t bits, bool resultIsSigned) {
  codegen::Builder& ir = op.ir;
  IrType wide = ir.intType(128);
  IrValue greatest = ir.resize(ir.i64(UINT64_MAX >> (64 - bits + (resultIsSigned ? 1 : 0))), wide);
  IrValue least = resultIsSigned ? ir.bitNot(greatest) : LLVMConstNull(wide);
  IrValue raised = ir.overloaded("llvm.smax", {ir.resize(value, wide, isSigned), least});
  return ir.resize(ir.overloaded("llvm.smin", {raised, greatest}), ir.intType(bits));
}

void add(Operation& op) {
  if (op.hasFloatType()) return addFloats(op);
  const bool subtracts = op.opcode().starts_with("sub");
  const bool saturates = op.take("sat");
  op.mapLanes(op.takeType(isAnyInteger), 2, [&](const Values& in) {
    if (saturates) return op.ir.overloaded(subtracts ? "llvm.ssub.sat" : "llvm.sadd.sat", {in[0], in[1]});
    return addWithCarry(op, in[0], in[1], subtracts ? LLVMSub : LLVMAdd);
  });
}

void multiply(Operation& op) {
  if (op.hasFloatType()) return op.opcode() == "mul" ? multiplyFloats(op) : fusedMultiplyAdd(op);
  const std::string_view part = op.takeOne({"lo", "hi", "wide"});
  const Type& type = op.takeType(isScalarInteger);
  IrValue a = op.read(1, type);
  IrValue b = op.read(2, type);
  if (part == "lo") return addToProduct(op, op.ir.binary(LLVMMul, a, b), type);
  IrValue product = op.ir.binary(LLVMMul, widen(op, a, type.isSigned()), widen(op, b, type.isSigned()));
  if (part == "hi") return addToProduct(op, op.split(product, 2)[1], type);
  if (type.bits() == 64) op.refuse();
  addToProduct(op, product, typeNamed(type.bits() == 16 ? "b32" : "b64"));
}

void multiply24(Operation& op) {
  codegen::Builder& ir = op.ir;
  const bool isHigh = op.takeOne({"lo", "hi"}) == "hi";
  const bool isSigned = op.takeOne({"u32", "s32"}) == "s32";
  const auto factor = [&](size_t index) {
    return ir.resize(ir.resize(op.read32(index), ir.intType(24)), ir.intType(64), isSigned);
  };
  IrValue product = ir.binary(LLVMLShr, ir.binary(LLVMMul, factor(1), factor(2)), isHigh ? 16 : 0);
  addToProduct(op, ir.resize(product, ir.intType(32)), typeNamed("b32"));
}

/// The ISA leaves open what a divisor of 0 gives, but it is no fault. Here it gives all ones.
void divide(Operation& op) {
  const bool isRemainder = op.opcode() == "rem";
  if (op.hasFloatType() && !isRemainder) return divideFloats(op);
  codegen::Builder& ir = op.ir;
  const Type& type = op.takeType(isScalarInteger);
  IrValue a = op.read(1, type);
  IrValue b = op.read(2, type);
  IrValue allOnes = LLVMConstAllOnes(LLVMTypeOf(a));
  IrValue isZero = ir.compare(LLVMIntEQ, b, 0);
  // The host would fault on these divisors.
  IrValue isMinusOne = type.isSigned() ? ir.compare(LLVMIntEQ, b, allOnes) : ir.i1(false);
  IrValue divisor =
      ir.select(ir.binary(LLVMOr, isZero, isMinusOne), codegen::constantOf(LLVMTypeOf(b), 1), b);
  const LLVMOpcode quotient = type.isSigned() ? LLVMSDiv : LLVMUDiv;
  const LLVMOpcode remainder = type.isSigned() ? LLVMSRem : LLVMURem;
  IrValue result = ir.binary(isRemainder ? remainder : quotient, a, divisor);
  result = ir.select(isMinusOne, LLVMBuildNeg(ir.get(), result, ""), result);
  op.write(0, ir.select(isZero, allOnes, result));
}

void absolute(Operation& op) {
  if (op.hasFloatType()) return changeFloatSign(op);
  op.write(0, op.ir.overloaded("llvm.abs", {op.read(1, op.takeType(isScalarInteger)), op.ir.i1(false)}));
}

void negate(Operation& op) {
  if (op.hasFloatType()) return changeFloatSign(op);
  op.write(0, LLVMBuildNeg(op.ir.get(), op.read(1, op.takeType(isScalarInteger)), ""));
}

void extreme(Operation& op) {
  if (op.hasFloatType()) return floatExtremes(op);
  const bool rectifies = op.take("relu");
  const Type& type = op.takeType(isAnyInteger);
  const std::string name = std::string(type.isSigned() ? "llvm.s" : "llvm.u").append(op.opcode());
  op.mapLanes(type, 2, [&](const Values& in) {
    IrValue result = op.ir.overloaded(name, {in[0], in[1]});
    return rectifies ? op.ir.overloaded("llvm.smax", {result, LLVMConstNull(LLVMTypeOf(result))}) : result;
  });
}

void sumOfDifference(Operation& op) {
  codegen::Builder& ir = op.ir;
  const Type& type = op.takeType(isScalarInteger);
  op.mapLanes(type, 3, [&](const Values& in) {
    IrValue isLess = ir.compare(type.isSigned() ? LLVMIntSLT : LLVMIntULT, in[0], in[1]);
    IrValue difference =
        ir.select(isLess, ir.binary(LLVMSub, in[1], in[0]), ir.binary(LLVMSub, in[0], in[1]));
    return ir.binary(LLVMAdd, difference, in[2]);
  });
}

/// The SIMD video instructions, on whole registers. With `.add` the lanes are added to the last operand.
void computeLanes(Operation& op) {
  codegen::Builder& ir = op.ir;
  const uint32_t count = op.opcode().back() - '0';
  const std::string_view name = op.opcode().substr(1, op.opcode().size() - 2);
  const bool resultIsSigned = op.takeOne({"u32", "s32"}) == "s32";
  const auto lanesOf = [&](size_t index) {
    const bool isSigned = op.takeOne({"u32", "s32"}) == "s32";
    Values lanes = op.split(op.read32(index), count);
    for (IrValue& lane : lanes) lane = ir.resize(lane, ir.intType(32), isSigned);
    return lanes;
  };
  Values lanes = lanesOf(1);
  const Values others = lanesOf(2);
  const std::string_view ending = op.takeAny({"sat", "add"});
  IrValue sum = op.read32(3);
  for (uint32_t index = 0; index < count; ++index) {
    IrValue value = name == "min" || name == "max"
                        ? ir.overloaded(std::string("llvm.s").append(name), {lanes[index], others[index]})
                        : ir.binary(name == "add" ? LLVMAdd : LLVMSub, lanes[index], others[index]);
    if (name == "absdiff") value = ir.overloaded("llvm.abs", {value, ir.i1(false)});
    sum = ir.binary(LLVMAdd, sum, value);
    lanes[index] = ending == "sat" ? clampInteger(op, value, true, 32 / count, resultIsSigned)
                                   : ir.resize(value, ir.intType(32 / count));
  }
  op.write(0, ending == "add" ? sum : op.join(lanes));
}

void dotProduct(Operation& op) {
  codegen::Builder& ir = op.ir;
  const uint32_t terms = op.opcode() == "dp4a" ? 4 : 2;
  const uint32_t firstByte = terms == 2 && op.takeOne({"lo", "hi"}) == "hi" ? 2 : 0;
  const bool aIsSigned = op.takeOne({"u32", "s32"}) == "s32";
  const bool bIsSigned = op.takeOne({"u32", "s32"}) == "s32";
  const Values a = op.split(op.read32(1), terms);
  const Values b = op.split(op.read32(2), 4);
  IrValue sum = op.read32(3);
  for (uint32_t term = 0; term < terms; ++term) {
    IrValue product = ir.binary(LLVMMul, ir.resize(a[term], ir.intType(32), aIsSigned),
                                ir.resize(b[firstByte + term], ir.intType(32), bIsSigned));
    sum = ir.binary(LLVMAdd, sum, product);
  }
  op.write(0, sum);
}

}  // namespace kzig::sim::ptx
