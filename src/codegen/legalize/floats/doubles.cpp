/// Rounds a `double` to a whole number, for a device that can only add and compare those.

#include "codegen/legalize/floats/floats.h"
#include "codegen/legalize/ir.h"

namespace kzig::codegen::legalize {
namespace {

/// A number of this size has no fraction, so a sum that reaches it is rounded to a whole one.
constexpr double kLeastWithoutFraction = 0x1p52;

IrValue compare(Builder& ir, LLVMRealPredicate predicate, IrValue value, double limit) {
  return LLVMBuildFCmp(ir.get(), predicate, value, floatConstant(LLVMTypeOf(value), limit), "");
}

IrValue negated(Builder& ir, IrValue value) { return LLVMBuildFNeg(ir.get(), value, ""); }

/// A tie goes to the even number, and a zero keeps its sign.
IrValue nearest(Builder& ir, IrValue value) {
  IrValue shifter = floatConstant(LLVMTypeOf(value), kLeastWithoutFraction);
  IrValue magnitude = ir.overloaded("llvm.fabs", {value});
  IrValue whole = ir.binary(LLVMFSub, ir.binary(LLVMFAdd, magnitude, shifter), shifter);
  IrValue withSign = ir.select(compare(ir, LLVMRealOLT, value, 0), negated(ir, whole), whole);
  IrValue isSmall = compare(ir, LLVMRealOLT, magnitude, kLeastWithoutFraction);
  return ir.select(ir.binary(LLVMAnd, isSmall, compare(ir, LLVMRealOGT, magnitude, 0)), withSign, value);
}

IrValue floor(Builder& ir, IrValue value) {
  IrValue whole = nearest(ir, value);
  IrValue below = ir.binary(LLVMFSub, whole, floatConstant(LLVMTypeOf(value), 1));
  return ir.select(LLVMBuildFCmp(ir.get(), LLVMRealOGT, whole, value, ""), below, whole);
}

/// Null for any other call. `llvm.trunc` of a `double` has become `llvm.floor` by now.
IrValue expand(Builder& ir, IrValue call) {
  IrValue value = LLVMGetOperand(call, 0);
  if (isCallOf(call, "llvm.floor")) return floor(ir, value);
  if (isCallOf(call, "llvm.ceil")) return negated(ir, floor(ir, negated(ir, value)));
  const bool goesToNearest =
      isCallOf(call, "llvm.rint") || isCallOf(call, "llvm.nearbyint") || isCallOf(call, "llvm.roundeven");
  return goesToNearest ? nearest(ir, value) : nullptr;
}

}  // namespace

void expandDoubleRounding(IrValue kernel) {
  Builder ir(LLVMGetGlobalParent(kernel));
  for (IrValue call : instructionsOf(kernel)) {
    if (LLVMIsACallInst(call) == nullptr || LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMDoubleTypeKind) continue;
    LLVMPositionBuilderBefore(ir.get(), call);
    if (IrValue result = expand(ir, call)) replaceAndErase(call, result);
  }
}

}  // namespace kzig::codegen::legalize
