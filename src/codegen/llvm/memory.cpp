/// Locals, loads, stores and pointer arithmetic.

#include "codegen/llvm/constants.h"
#include "codegen/llvm/debug_scopes.h"
#include "codegen/llvm/instructions.h"

namespace kzig::codegen {
namespace {

using air::Inst;
using air::Op;

/// A pointer that may be null need not point into any object.
IrValue movePointer(Frame& frame, air::Ref pointer, IrValue count, uint64_t stride) {
  const bool isInBounds = !pointer.type().pointer().allowsZero;
  IrType step = stride == 1 ? frame.ir.intType(8) : frame.ir.bytesType(stride);
  return LLVMBuildGEPWithNoWrapFlags(frame.ir.get(), step, scalarOf(frame, pointer), &count, 1, "",
                                     isInBounds ? LLVMGEPFlagInBounds : 0);
}

/// Whether a generic pointer can reach the memory. The segments of x86 are out of its reach.
bool isGenericallyReachable(const Frame& frame, Type pointer) {
  return frame.unit.target.isGpu() || pointer.pointer().space == AddressSpace::generic;
}

}  // namespace

Lowered lowerAlloc(Frame& frame, const Inst& inst) {
  if (!inst.type.child().hasRuntimeBits()) return danglingPointer(frame.unit, inst.type.pointeeAlignment());
  const Place storage = storageFor(frame, inst);
  if (frame.debug != nullptr) frame.debug->nameStorage(inst, storage);
  return genericPointer(frame, storage);
}

Lowered lowerValueAddress(Frame& frame, const Inst& inst) {
  const air::Ref operand = inst.operands[0];
  if (operand.type().size() == 0) return danglingPointer(frame.unit, operand.type().alignment());
  return genericPointer(frame, memoryOf(frame, operand));
}

Lowered lowerLoad(Frame& frame, const Inst& inst) {
  const Lowered value = read(frame, pointeeOf(frame, inst.operands[0]), inst.type);
  if (value.place.pointer == nullptr) return value;
  if (frame.placement.canBorrow(inst) && isGenericallyReachable(frame, inst.operands[0].type())) return value;
  const Place copy = storageFor(frame, inst);
  write(frame, copy, value, inst.type);
  return copy;
}

Lowered lowerStore(Frame& frame, const Inst& inst) {
  const air::Ref operand = inst.operands[1];
  if (!operand.type().hasRuntimeBits()) return {};
  const Place place = pointeeOf(frame, inst.operands[0]);
  const Inst* producer = operand.inst();
  if (producer != nullptr && frame.placement.isBorrowed(*producer)) {
    copyBytes(frame, place, valueOf(frame, operand).place, frame.ir.i64(operand.type().size()),
              Overlap::possible);
  } else {
    writeOperand(frame, place, operand, inst.isSafe);
  }
  return {};
}

Lowered lowerPartPointer(Frame& frame, const Inst& inst) {
  const air::Ref whole = inst.operands[0];
  const uint64_t offset = whole.type().child().part(inst.detail.number).offset;
  if (whole.type().pointer().allowsZero) return movePointer(frame, whole, frame.ir.i64(offset), 1);
  return frame.ir.at({scalarOf(frame, whole)}, offset).pointer;
}

Lowered lowerParentPointer(Frame& frame, const Inst& inst) {
  const uint64_t offset = inst.type.child().part(inst.detail.number).offset;
  if (offset == 0) return scalarOf(frame, inst.operands[0]);
  return movePointer(frame, inst.operands[0], frame.ir.i64(-offset), 1);
}

Lowered lowerPointerStep(Frame& frame, const Inst& inst) {
  const uint64_t stride = inst.type.child().size();
  if (stride == 0) return scalarOf(frame, inst.operands[0]);
  IrValue count = scalarOf(frame, inst.operands[1]);
  if (inst.op == Op::ptr_sub) count = LLVMBuildNeg(frame.ir.get(), count, "");
  return movePointer(frame, inst.operands[0], count, stride);
}

Lowered lowerCopy(Frame& frame, const Inst& inst) {
  const uint64_t stride = inst.operands[0].type().child().size();
  if (stride == 0) return {};
  const Place to = pointeeOf(frame, inst.operands[0]);
  const Place from = pointeeOf(frame, inst.operands[1]);
  IrValue size = scalarOf(frame, inst.operands[2]);
  if (stride != 1) size = frame.ir.binary(LLVMMul, size, stride);
  copyBytes(frame, to, from, size, inst.op == Op::memmove ? Overlap::possible : Overlap::none);
  return {};
}

Lowered lowerMemset(Frame& frame, const Inst& inst) {
  const Place place = pointeeOf(frame, inst.operands[0]);
  fill(frame, place, inst.operands[1], scalarOf(frame, inst.operands[2]), inst.isSafe);
  return {};
}

Lowered lowerThreadLocalAddress(Frame& frame, const Inst& inst) {
  if (frame.unit.options.singleThreaded || frame.unit.target.isGpu())
    return scalarOf(frame, inst.operands[0]);
  const Address& address = inst.operands[0].value().address();
  IrValue start =
      frame.ir.overloaded("llvm.threadlocal.address", {frame.unit.symbols.addressOf(*address.global)});
  return frame.ir.at({start}, address.offset).pointer;
}

}  // namespace kzig::codegen
