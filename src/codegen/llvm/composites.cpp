/// Making structs, arrays, unions, slices, optionals and error unions, and taking them apart.

#include <algorithm>
#include <optional>

#include "codegen/llvm/constants.h"
#include "codegen/llvm/instructions.h"

namespace kzig::codegen {
namespace {

using air::Inst;
using air::Ref;

/// Puts an instruction's result together from its parts, as leaves or in memory.
class Composer {
 public:
  Composer(Frame& frame, const Inst& inst)
      : frame_(frame), inst_(inst), shape_(frame.unit.shapes.of(inst.type)) {
    if (shape_.isInMemory()) result_.place = storageFor(frame, inst);
  }

  void put(uint64_t index, Ref operand) {
    if (!operand.type().hasRuntimeBits()) return;
    const Part part = inst_.type.part(index);
    if (shape_.isInMemory()) {
      writeOperand(frame_, frame_.ir.at(result_.place, part.offset), operand, inst_.isSafe);
    } else {
      putLeaves(part, valueOf(frame_, operand));
    }
  }

  /// For a type that is not in memory.
  void putLeaves(const Part& part, const Lowered& value) {
    const size_t count = frame_.unit.shapes.of(part.type).leaves().size();
    std::copy_n(value.leaves.begin(), count, result_.leaves.begin() + shape_.firstLeafAt(part.offset));
  }

  /// Parts that were not put are undefined.
  Lowered finish() {
    for (size_t index = 0; index < shape_.leaves().size(); ++index) {
      IrValue& leaf = result_.leaves[index];
      if (leaf == nullptr) leaf = LLVMGetUndef(shape_.leaves()[index].inRegister);
    }
    return result_;
  }

 private:
  Frame& frame_;
  const Inst& inst_;
  const Shape& shape_;
  Lowered result_;
};

Lowered partOf(Frame& frame, Ref operand, const Part& part) {
  const Shape& shape = frame.unit.shapes.of(operand.type());
  const Lowered whole = valueOf(frame, operand);
  if (shape.isInMemory()) return read(frame, frame.ir.at(whole.place, part.offset), part.type);
  Lowered value;
  const size_t count = frame.unit.shapes.of(part.type).leaves().size();
  std::copy_n(whole.leaves.begin() + shape.firstLeafAt(part.offset), count, value.leaves.begin());
  return value;
}

/// The scalar that says whether an optional, C pointer or error union holds its payload. None if its type
/// says.
std::optional<Part> discriminantOf(Type type) {
  if (!type.hasRuntimeBits()) return std::nullopt;
  if (type.isErrorUnion()) {
    return type.errorSetType().hasRuntimeBits() ? std::optional(type.part(Type::kErrorPart)) : std::nullopt;
  }
  if (!type.isOptional()) return Part{type};
  if (type.optionalHasFlag()) return type.part(Type::kFlagPart);
  return type.child().isSlice() ? type.child().part(Type::kPointerPart) : Part{type.child()};
}

/// Of a type with no discriminant.
bool alwaysLacksPayload(Type type) {
  return type.isOptional() || type.child().typeClass() == TypeClass::no_values;
}

IrValue lacksPayload(Frame& frame, Type type, const Part& discriminant, IrValue value) {
  if (discriminant.type.isPointer()) {
    return frame.ir.compare(LLVMIntEQ, value, nullPointer(frame.unit, discriminant.type));
  }
  if (discriminant.type.isBool()) return frame.ir.bitNot(value);
  return frame.ir.compare(type.isOptional() ? LLVMIntEQ : LLVMIntNE, value, 0);
}

/// What the flag of an optional, or the error of an error union, is when there is a payload.
Value payloadMark(Pool& pool, Type type) {
  return type.isOptional() ? pool.trueValue : pool.integer(type.errorSetType().backingInt(), 0);
}

bool hasMark(Type type) {
  return type.isOptional() ? type.optionalHasFlag() : type.errorSetType().hasRuntimeBits();
}

static_assert(Type::kFlagPart == Type::kErrorPart);
constexpr uint32_t kMarkPart = Type::kFlagPart;

}  // namespace

Lowered lowerAggregate(Frame& frame, const Inst& inst) {
  const Type type = inst.type;
  if (type.isVector()) {
    IrValue vector = LLVMGetPoison(frame.unit.shapes.scalarType(type));
    for (uint32_t index = 0; index < inst.operands.size(); ++index) {
      vector = frame.ir.withLane(vector, index, scalarOf(frame, inst.operands[index]));
    }
    return vector;
  }
  Composer result(frame, inst);
  for (size_t index = 0; index < inst.operands.size(); ++index) {
    if (!type.isContainer() || !type.fields()[index].isComptime) result.put(index, inst.operands[index]);
  }
  if (type.isArray() && type.sentinel()) result.put(type.length(), type.sentinel());
  return result.finish();
}

Lowered lowerUnionInit(Frame& frame, const Inst& inst) {
  Composer result(frame, inst);
  result.put(inst.detail.number, inst.operands[0]);
  if (inst.type.container().storesTag())
    result.put(Type::kTagPart, inst.type.fields()[inst.detail.number].value);
  return result.finish();
}

Lowered lowerSplat(Frame& frame, const Inst& inst) {
  const Type type = inst.type;
  if (type.isVector()) return frame.ir.splat(scalarOf(frame, inst.operands[0]), type.length());
  Composer result(frame, inst);
  fill(frame, storageFor(frame, inst), inst.operands[0], frame.ir.i64(type.length()), inst.isSafe);
  if (type.sentinel()) result.put(type.length(), type.sentinel());
  return result.finish();
}

Lowered lowerExtract(Frame& frame, const Inst& inst) {
  const Ref whole = inst.operands[0];
  if (whole.type().isVector()) return frame.ir.lane(scalarOf(frame, whole), inst.detail.number);
  return partOf(frame, whole, whole.type().part(inst.detail.number));
}

Lowered lowerArrayElement(Frame& frame, const Inst& inst) {
  const Lowered array = valueOf(frame, inst.operands[0]);
  IrValue index = scalarOf(frame, inst.operands[1]);
  if (inst.operands[0].type().isVector()) {
    return LLVMBuildExtractElement(frame.ir.get(), array.leaves[0], index, "");
  }
  if (array.place.pointer == nullptr) {
    // An empty array has no element that control could reach.
    return lowerConstant(frame.unit, frame.unit.pool.undefined(inst.type));
  }
  return read(frame, frame.ir.element(array.place, index, inst.type.size()), inst.type);
}

Lowered lowerWrapPayload(Frame& frame, const Inst& inst) {
  Composer result(frame, inst);
  result.put(Type::kPayloadPart, inst.operands[0]);
  if (hasMark(inst.type)) result.put(kMarkPart, payloadMark(frame.unit.pool, inst.type));
  return result.finish();
}

Lowered lowerWrapError(Frame& frame, const Inst& inst) {
  Composer result(frame, inst);
  result.put(Type::kErrorPart, inst.operands[0]);
  return result.finish();
}

Lowered makeOptional(Frame& frame, const Inst& inst, IrValue payload, IrValue isNull) {
  const Type type = inst.type;
  if (!type.optionalHasFlag()) {
    IrValue null = type.isAddress() ? nullPointer(frame.unit, type) : LLVMConstNull(LLVMTypeOf(payload));
    return frame.ir.select(isNull, null, payload);
  }
  Composer result(frame, inst);
  result.putLeaves(type.part(Type::kPayloadPart), payload);
  result.putLeaves(type.part(Type::kFlagPart), frame.ir.bitNot(isNull));
  return result.finish();
}

Lowered lowerLacksPayload(Frame& frame, const Inst& inst) {
  const Ref operand = inst.operands[0];
  const std::optional<Part> discriminant = discriminantOf(operand.type());
  if (!discriminant) return frame.ir.i1(alwaysLacksPayload(operand.type()));
  return lacksPayload(frame, operand.type(), *discriminant, partOf(frame, operand, *discriminant).leaves[0]);
}

Lowered lowerLacksPayloadAt(Frame& frame, const Inst& inst) {
  const Type type = inst.operands[0].type().child();
  const std::optional<Part> discriminant = discriminantOf(type);
  if (!discriminant) return frame.ir.i1(alwaysLacksPayload(type));
  const Place place = frame.ir.at(pointeeOf(frame, inst.operands[0]), discriminant->offset);
  return lacksPayload(frame, type, *discriminant, read(frame, place, discriminant->type).leaves[0]);
}

Lowered lowerMarkPayload(Frame& frame, const Inst& inst) {
  const Type type = inst.operands[0].type().child();
  if (!type.hasRuntimeBits() || !hasMark(type)) return {};
  const Place place = frame.ir.at(pointeeOf(frame, inst.operands[0]), type.part(kMarkPart).offset);
  writeOperand(frame, place, payloadMark(frame.unit.pool, type), inst.isSafe);
  return {};
}

}  // namespace kzig::codegen
