// A pointer into a window has 64 bits on the host, of which only as many count as it has on the GPU. They are
// its offset into the window, so the first shared variable is at 0 and null is all ones, as on the chip. The
// other bits are ignored wherever they could show: in comparisons, casts, accesses and memory.

#include "sim/ir/passes.h"

namespace kzig::sim {
namespace {

using codegen::Builder;
using codegen::withLanes;

class WindowLowering {
 public:
  explicit WindowLowering(Rewriter& rewriter) : rewriter_(rewriter), ir_(rewriter.ir) {}

  void lower(IrValue instruction) {
    rewriter_.moveTo(instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
      case LLVMICmp: return lowerComparison(instruction);
      case LLVMPtrToInt:
      case LLVMPtrToAddr: return lowerToInteger(instruction);
      case LLVMAddrSpaceCast: return lowerSpaceCast(instruction);
      case LLVMLoad: return lowerLoad(instruction);
      case LLVMStore: resolveOperand(instruction, 1); return narrowOperand(instruction, 0);
      case LLVMAtomicRMW: return lowerExchange(instruction);
      case LLVMAtomicCmpXchg: return lowerCompareExchange(instruction);
      case LLVMCall: return lowerCall(instruction);
      default: return;
    }
  }

 private:
  bool isInWindow(IrValue value) const { return rewriter_.windowOf(LLVMTypeOf(value)).has_value(); }

  /// The integer that a pointer of this type is on the GPU.
  IrType offsetType(IrType type) const {
    return withLanes(type, ir_.intType(LLVMSizeOfTypeInBits(rewriter_.gpuLayout, codegen::laneType(type))));
  }

  IrValue offsetOf(IrValue pointer) {
    return ir_.cast(LLVMPtrToInt, pointer, offsetType(LLVMTypeOf(pointer)));
  }

  IrValue widen(IrValue integer) {
    return ir_.resize(integer, withLanes(LLVMTypeOf(integer), ir_.intType(64)));
  }

  /// The `i64` host address of the window of `type`, in each of its lanes.
  IrValue baseOf(IrType type) {
    IrValue base = rewriter_.regionAddress(*rewriter_.windowOf(type));
    return codegen::isVector(type) ? ir_.splat(base, LLVMGetVectorSize(type)) : base;
  }

  /// `base + offset` as a pointer. A byte address lets the host fold the sum into its accesses.
  IrValue addressAt(IrValue base, IrValue offset, IrType type) {
    IrValue bytes = widen(offset);
    return LLVMBuildGEP2(ir_.get(), ir_.intType(8), ir_.cast(LLVMIntToPtr, base, type), &bytes, 1, "");
  }

  /// A stack slot lies in the private window, so its host address is also a valid offset.
  static bool isHostAddress(IrValue pointer) {
    while (LLVMIsAGetElementPtrInst(pointer) != nullptr) {
      if (LLVMIsConstant(LLVMGetOperand(pointer, 1)) == 0) return false;
      pointer = LLVMGetOperand(pointer, 0);
    }
    return LLVMIsAAllocaInst(pointer) != nullptr;
  }

  /// Makes the operand through which memory is accessed a host address. It cannot leave its window.
  void resolveOperand(IrValue instruction, unsigned index) {
    IrValue pointer = LLVMGetOperand(instruction, index);
    if (!isInWindow(pointer) || isHostAddress(pointer)) return;
    IrType type = LLVMTypeOf(pointer);
    IrValue offset = ir_.cast(LLVMPtrToInt, pointer, withLanes(type, ir_.intType(32)));
    LLVMSetOperand(instruction, index, addressAt(baseOf(type), offset, type));
  }

  void narrowOperand(IrValue instruction, unsigned index) {
    IrValue value = LLVMGetOperand(instruction, index);
    if (isInWindow(value)) LLVMSetOperand(instruction, index, offsetOf(value));
  }

  void lowerComparison(IrValue comparison) {
    narrowOperand(comparison, 0);
    narrowOperand(comparison, 1);
  }

  void lowerToInteger(IrValue cast) {
    IrValue pointer = LLVMGetOperand(cast, 0);
    if (isInWindow(pointer)) rewriter_.replaceWith(ir_.resize(offsetOf(pointer), LLVMTypeOf(cast)));
  }

  /// A cast turns one space's null into the other's, but on nvptx it only adds or subtracts the base.
  void lowerSpaceCast(IrValue cast) {
    IrValue source = LLVMGetOperand(cast, 0);
    IrType type = LLVMTypeOf(cast);
    if (!isInWindow(source) && !isInWindow(cast)) return;
    IrValue bits = offsetOf(source);
    IrValue result = nullptr;
    IrValue sourceNull = LLVMConstNull(LLVMTypeOf(bits));
    IrValue resultNull = LLVMConstNull(type);
    if (isInWindow(source)) {
      result = addressAt(baseOf(LLVMTypeOf(source)), bits, type);
      sourceNull = LLVMConstAllOnes(LLVMTypeOf(bits));
    } else {
      result = ir_.cast(LLVMIntToPtr, ir_.binary(LLVMSub, widen(bits), baseOf(type)), type);
      resultNull = LLVMConstIntToPtr(LLVMConstAllOnes(offsetType(type)), type);
    }
    if (rewriter_.target.arch != Arch::nvptx64) {
      result = ir_.select(ir_.compare(LLVMIntEQ, bits, sourceNull), resultNull, result);
    }
    rewriter_.replaceWith(result);
  }

  void lowerLoad(IrValue load) {
    resolveOperand(load, 0);
    if (!isInWindow(load)) return;
    const codegen::Place place = {LLVMGetOperand(load, 0), LLVMGetAlignment(load),
                                  LLVMGetVolatile(load) != 0};
    IrValue offset = ir_.load(offsetType(LLVMTypeOf(load)), place);
    LLVMSetOrdering(offset, LLVMGetOrdering(load));
    rewriter_.replaceWith(ir_.cast(LLVMIntToPtr, offset, LLVMTypeOf(load)));
  }

  void lowerExchange(IrValue atomic) {
    resolveOperand(atomic, 0);
    if (!isInWindow(atomic)) return;
    IrValue old = LLVMBuildAtomicRMW(ir_.get(), LLVMAtomicRMWBinOpXchg, LLVMGetOperand(atomic, 0),
                                     offsetOf(LLVMGetOperand(atomic, 1)), LLVMGetOrdering(atomic), 0);
    rewriter_.replaceWith(ir_.cast(LLVMIntToPtr, old, LLVMTypeOf(atomic)));
  }

  void lowerCompareExchange(IrValue atomic) {
    resolveOperand(atomic, 0);
    IrValue expected = LLVMGetOperand(atomic, 1);
    if (!isInWindow(expected)) return;
    IrValue pair = LLVMBuildAtomicCmpXchg(
        ir_.get(), LLVMGetOperand(atomic, 0), offsetOf(expected), offsetOf(LLVMGetOperand(atomic, 2)),
        LLVMGetCmpXchgSuccessOrdering(atomic), LLVMGetCmpXchgFailureOrdering(atomic), 0);
    IrValue old = ir_.cast(LLVMIntToPtr, ir_.member(pair, 0), LLVMTypeOf(expected));
    rewriter_.replaceWith(ir_.tuple(std::array{old, ir_.member(pair, 1)}));
  }

  void lowerCall(IrValue call) {
    const std::string_view intrinsic = intrinsicNameOf(call);
    if (intrinsic.starts_with("llvm.ptrmask.") && isInWindow(call)) {
      IrValue masked = ir_.binary(LLVMAnd, offsetOf(LLVMGetOperand(call, 0)), LLVMGetOperand(call, 1));
      return rewriter_.replaceWith(ir_.cast(LLVMIntToPtr, masked, LLVMTypeOf(call)));
    }
    const bool accessesMemory = intrinsic.starts_with("llvm.mem") || intrinsic.starts_with("llvm.masked.");
    for (unsigned index = 0; index < LLVMGetNumArgOperands(call); ++index) {
      const bool isCopied = LLVMGetCallSiteEnumAttribute(call, index + 1, byValue_) != nullptr;
      if (accessesMemory || isCopied) resolveOperand(call, index);
    }
  }

  Rewriter& rewriter_;
  Builder& ir_;
  const unsigned byValue_ = attributeKind("byval");
};

}  // namespace

void lowerWindowPointers(Rewriter& rewriter) {
  WindowLowering lowering(rewriter);
  for (IrValue instruction : rewriter.instructions()) lowering.lower(instruction);
}

}  // namespace kzig::sim
