/// Conversions between numbers, between pointers, and between layouts of the same bits.

#include <algorithm>

#include "codegen/llvm/constants.h"
#include "codegen/llvm/instructions.h"
#include "support/bug.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen {
namespace {

using air::Inst;
using air::Op;

/// The widest integer that LLVM has.
constexpr uint64_t kMostBits = uint64_t{1} << 23;

/// With the sentinel.
uint64_t storedLength(Type array) { return array.length() + (array.sentinel() ? 1 : 0); }

/// Whether the bytes of an array are its logical bits, with no padding.
bool isDense(const Frame& frame, Type array) {
  return frame.unit.target.endian() == Endian::little && array.bitSize() == 8 * array.size();
}

/// The logical bits of a scalar, as one integer.
IrValue bitsOfScalar(Frame& frame, IrValue value, Type type) {
  Builder& ir = frame.ir;
  if (frame.unit.shapes.isSoftFloat(type)) {
    value = ir.resize(value, withLanes(LLVMTypeOf(value), ir.intType(type.scalar().bits())));
  }
  return ir.joinLanes(value, type.bitSize());
}

IrValue scalarOfBits(Frame& frame, IrValue bits, Type type) {
  Builder& ir = frame.ir;
  IrType result = frame.unit.shapes.scalarType(type);
  if (!frame.unit.shapes.isSoftFloat(type)) return ir.splitLanes(bits, result);
  return ir.resize(ir.splitLanes(bits, withLanes(result, ir.intType(type.scalar().bits()))), result);
}

IrValue bitsOf(Frame& frame, const Lowered& value, Type type) {
  if (!type.isArray()) return bitsOfScalar(frame, value.leaves[0], type);
  Builder& ir = frame.ir;
  IrType bitsType = ir.intType(type.bitSize());
  if (isDense(frame, type)) return ir.load(bitsType, value.place);
  const Type element = type.child();
  IrValue bits = LLVMConstNull(bitsType);
  for (uint64_t index = 0; index < storedLength(type); ++index) {
    const Lowered part = read(frame, ir.at(value.place, index * element.size()), element);
    IrValue widened = ir.resize(bitsOf(frame, part, element), bitsType);
    bits = ir.binary(LLVMOr, bits, ir.binary(LLVMShl, widened, index * element.bitSize()));
  }
  return bits;
}

void writeBits(Frame& frame, const Place& place, IrValue bits, Type type) {
  Builder& ir = frame.ir;
  if (!type.isArray()) return write(frame, place, scalarOfBits(frame, bits, type), type);
  if (isDense(frame, type)) {
    ir.store(bits, place);
    return;
  }
  const Type element = type.child();
  for (uint64_t index = 0; index < storedLength(type); ++index) {
    IrValue part =
        ir.resize(ir.binary(LLVMLShr, bits, index * element.bitSize()), ir.intType(element.bitSize()));
    writeBits(frame, ir.at(place, index * element.size()), part, element);
  }
}

/// Whether LLVM loads and stores the scalar as exactly its logical bits.
bool isStoredAsIs(Frame& frame, Type scalar) {
  const Leaf& leaf = frame.unit.shapes.leafOf(scalar);
  const Type lane = scalar.scalar();
  return leaf.inRegister == leaf.inMemory && lane.bitSize() == 8 * lane.size();
}

}  // namespace

Lowered lowerIntCast(Frame& frame, const Inst& inst) {
  const air::Ref operand = inst.operands[0];
  return frame.ir.resize(scalarOf(frame, operand), frame.unit.shapes.scalarType(inst.type),
                         isSignedScalar(operand.type()));
}

Lowered lowerFloatConversion(Frame& frame, const Inst& inst) {
  const Type from = inst.operands[0].type().scalar();
  const Type to = inst.type.scalar();
  requireHardFloat(frame, from);
  requireHardFloat(frame, to);
  if (inst.op == Op::int_from_float) return lowerCast(frame, inst, to.isSigned() ? LLVMFPToSI : LLVMFPToUI);
  if (inst.op == Op::float_from_int) return lowerCast(frame, inst, from.isSigned() ? LLVMSIToFP : LLVMUIToFP);
  return lowerCast(frame, inst, from.bits() < to.bits() ? LLVMFPExt : LLVMFPTrunc);
}

Lowered lowerCast(Frame& frame, const Inst& inst, LLVMOpcode opcode) {
  return frame.ir.cast(opcode, scalarOf(frame, inst.operands[0]), frame.unit.shapes.scalarType(inst.type));
}

Lowered lowerAddressSpaceCast(Frame& frame, const Inst& inst) {
  const Lowered converted = lowerCast(frame, inst, LLVMAddrSpaceCast);
  const Type from = inst.operands[0].type();
  if (!from.isOptional() && !from.isCPointer()) return converted;
  IrValue nullBefore = nullPointer(frame.unit, from);
  IrValue nullAfter = nullPointer(frame.unit, inst.type);
  if (LLVMIsNull(nullBefore) != 0 && LLVMIsNull(nullAfter) != 0) return converted;
  IrValue isNull = frame.ir.compare(LLVMIntEQ, scalarOf(frame, inst.operands[0]), nullBefore);
  return frame.ir.select(isNull, nullAfter, converted.leaves[0]);
}

Lowered lowerRetype(Frame& frame, const Inst& inst) {
  const Shape& from = frame.unit.shapes.of(inst.operands[0].type());
  const Shape& to = frame.unit.shapes.of(inst.type);
  const auto sameLeaf = [](const Leaf& a, const Leaf& b) { return a.inRegister == b.inRegister; };
  invariant(from.isInMemory() == to.isInMemory() && std::ranges::equal(from.leaves(), to.leaves(), sameLeaf),
            "'retype' changes the representation");
  Lowered value = valueOf(frame, inst.operands[0]);
  // In memory, the spare bits of an integer depend on its type.
  if (!to.isInMemory()) value.place = {};
  return value;
}

Lowered lowerBitCast(Frame& frame, const Inst& inst) {
  Builder& ir = frame.ir;
  const Type from = inst.operands[0].type();
  const Type to = inst.type;
  const Lowered value = valueOf(frame, inst.operands[0]);
  const bool isFromBytes = from.isArray() ? isDense(frame, from) : isStoredAsIs(frame, from);
  const bool isToBytes = to.isArray() ? isDense(frame, to) : isStoredAsIs(frame, to);

  if (isFromBytes && isToBytes && frame.unit.target.endian() == Endian::little) {
    if (to.isArray()) {
      const Place result = storageFor(frame, inst);
      write(frame, result, value, from);
      return result;
    }
    if (from.isArray()) return read(frame, value.place, to);
    return ir.cast(LLVMBitCast, value.leaves[0], frame.unit.shapes.scalarType(to));
  }

  if (from.bitSize() > kMostBits) {
    throw Failure(
        fmt::format("cannot '@bitCast' more than {} bits when the elements have padding", kMostBits));
  }
  IrValue bits = bitsOf(frame, value, from);
  if (!to.isArray()) return scalarOfBits(frame, bits, to);
  const Place result = storageFor(frame, inst);
  writeBits(frame, result, bits, to);
  return result;
}

Lowered lowerRepack(Frame& frame, const Inst& inst) {
  Builder& ir = frame.ir;
  const Type from = inst.operands[0].type();
  const Type to = inst.type;
  const Type element = to.child();
  const Lowered value = valueOf(frame, inst.operands[0]);

  if (to.isVector()) {
    if (isStoredAsIs(frame, to)) return read(frame, value.place, to);
    IrValue vector = LLVMGetPoison(frame.unit.shapes.scalarType(to));
    for (uint32_t index = 0; index < to.length(); ++index) {
      vector = ir.withLane(vector, index,
                           read(frame, ir.at(value.place, index * element.size()), element).leaves[0]);
    }
    return vector;
  }

  const Place array = storageFor(frame, inst);
  if (from.hasRuntimeBits() && isStoredAsIs(frame, from)) {
    write(frame, array, value, from);
  } else {
    for (uint32_t index = 0; index < to.length(); ++index) {
      IrValue lane = ir.lane(value.leaves[0], index);
      write(frame, ir.at(array, index * element.size()), lane, element);
    }
  }
  if (to.sentinel())
    writeOperand(frame, ir.at(array, to.part(to.length()).offset), to.sentinel(), inst.isSafe);
  return array;
}

}  // namespace kzig::codegen
