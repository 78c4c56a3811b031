/// Making structs, arrays, vectors, unions, slices, optionals and error unions, and taking them apart.

#include <optional>

#include "codegen/c/constants.h"
#include "codegen/c/instructions.h"

namespace kzig::codegen::c {
namespace {

using air::Inst;
using air::Ref;

static_assert(Type::kFlagPart == Type::kErrorPart);
/// The part of an optional or error union that says whether it holds its payload.
constexpr uint32_t kMarkPart = Type::kFlagPart;

bool hasMark(Type type) {
  return type.isOptional() ? type.optionalHasFlag() : type.errorSetType().hasRuntimeBits();
}

std::string_view payloadMark(Type type) { return type.isOptional() ? "1" : "0"; }

void putPart(Frame& frame, const Inst& inst, const std::string& whole, uint64_t index, Ref part) {
  if (part.type().hasRuntimeBits()) frame.assign(whole + memberOf(inst.type, index), part, inst.isSafe);
}

void putSentinel(Frame& frame, const Inst& inst, const std::string& array) {
  if (inst.type.isArray() && inst.type.sentinel())
    putPart(frame, inst, array, inst.type.length(), inst.type.sentinel());
}

/// The scalar that says whether an optional, C pointer or error union holds its payload.
struct Discriminant {
  Part part;
  std::string member = {};
};

/// None if the type alone says.
std::optional<Discriminant> discriminantOf(Type type) {
  if (!type.hasRuntimeBits()) return std::nullopt;
  if (isScalar(type)) return Discriminant{{type}};
  if (hasMark(type)) return Discriminant{type.part(kMarkPart), memberOf(type, kMarkPart)};
  if (type.isErrorUnion()) return std::nullopt;
  return Discriminant{type.child().part(Type::kPointerPart), memberOf(type.child(), Type::kPointerPart)};
}

/// `read` gives the value of a discriminant.
template <typename Read>
Expression lacksPayload(Type type, const Read& read) {
  const std::optional<Discriminant> discriminant = discriminantOf(type);
  if (!discriminant) return type.isOptional() || type.child().typeClass() == TypeClass::no_values ? "1" : "0";
  return fmt::format("({}{} {} 0)", discriminant->part.type.isAddress() ? "(u64)" : "", read(*discriminant),
                     type.isErrorUnion() ? "!=" : "==");
}

}  // namespace

void emitAggregate(Frame& frame, const Inst& inst) {
  const Type type = inst.type;
  const std::string whole = type.isVector() ? frame.vectorResult(inst) : frame.result(inst);
  for (size_t index = 0; index < inst.operands.size(); ++index) {
    if (type.isVector()) {
      frame.setLane(whole, type, std::to_string(index), frame.operand(inst.operands[index]));
    } else if (!type.isContainer() || !type.fields()[index].isComptime) {
      putPart(frame, inst, whole, index, inst.operands[index]);
    }
  }
  putSentinel(frame, inst, whole);
}

void emitUnionInit(Frame& frame, const Inst& inst) {
  const std::string whole = frame.result(inst);
  putPart(frame, inst, whole, inst.detail.number, inst.operands[0]);
  if (inst.type.container().storesTag()) {
    putPart(frame, inst, whole, Type::kTagPart, inst.type.fields()[inst.detail.number].value);
  }
}

void emitSplat(Frame& frame, const Inst& inst) {
  const Ref element = inst.operands[0];
  if (inst.type.isVector())
    return frame.defineLanes(inst, [&](const std::string&) { return frame.operand(element); });
  const std::string array = frame.result(inst);
  frame.openLoop(std::to_string(inst.type.length()));
  frame.assign(array + ".at[i]", element, inst.isSafe);
  frame.out.close();
  putSentinel(frame, inst, array);
}

void emitExtract(Frame& frame, const Inst& inst) {
  const Ref whole = inst.operands[0];
  const uint64_t index = inst.detail.number;
  if (whole.type().isVector()) return frame.define(inst, frame.lane(whole, std::to_string(index)).text);
  // A whole with no values has no bits, though its parts may.
  if (!whole.type().hasRuntimeBits())
    return frame.define(inst, literal(frame.unit, frame.unit.pool.undefined(inst.type)));
  const Expression part =
      frame.unit.scalars.normalize(inst.type, frame.operand(whole) + memberOf(whole.type(), index));
  if (frame.isFixed(whole) && isScalar(inst.type)) return frame.defineFixed(inst, part);
  frame.define(inst, part);
}

void emitArrayElement(Frame& frame, const Inst& inst) {
  const Ref array = inst.operands[0];
  const Expression index = frame.operand(inst.operands[1]);
  // An empty array has no element that control could reach.
  if (!array.type().hasRuntimeBits())
    return frame.define(inst, literal(frame.unit, frame.unit.pool.undefined(inst.type)));
  if (array.type().isVector()) return frame.define(inst, frame.lane(array, index).text);
  frame.define(
      inst, frame.unit.scalars.normalize(inst.type, fmt::format("{}.at[{}]", frame.operand(array), index)));
}

void emitInsertLane(Frame& frame, const Inst& inst) {
  const std::string vector = frame.result(inst);
  frame.out.line("{} = {};", vector, bare(frame.operand(inst.operands[0])));
  frame.setLane(vector, inst.type, std::to_string(inst.detail.number), frame.operand(inst.operands[1]));
}

void emitShuffle(Frame& frame, const Inst& inst) {
  const std::string vector = frame.vectorResult(inst);
  for (uint64_t index = 0; index < inst.type.length(); ++index) {
    const Value choice = frame.unit.pool.part(inst.operands[2].value(), index);
    if (choice.isUndefined()) continue;
    const auto lane = static_cast<int64_t>(choice.toU64());
    const Scalar source =
        frame.lane(inst.operands[lane < 0 ? 1 : 0], std::to_string(lane < 0 ? ~lane : lane));
    frame.setLane(vector, inst.type, std::to_string(index), source.text);
  }
}

void emitWrapPayload(Frame& frame, const Inst& inst) {
  if (isTransparent(inst.type)) return frame.define(inst, frame.operand(inst.operands[0]));
  const std::string whole = frame.result(inst);
  putPart(frame, inst, whole, Type::kPayloadPart, inst.operands[0]);
  if (hasMark(inst.type))
    frame.out.line("{}{} = {};", whole, memberOf(inst.type, kMarkPart), payloadMark(inst.type));
}

void emitWrapError(Frame& frame, const Inst& inst) {
  putPart(frame, inst, frame.result(inst), Type::kErrorPart, inst.operands[0]);
}

void emitLacksPayload(Frame& frame, const Inst& inst) {
  const Ref whole = inst.operands[0];
  const auto read = [&](const Discriminant& discriminant) {
    return frame.operand(whole) + discriminant.member;
  };
  frame.define(inst, lacksPayload(whole.type(), read));
}

void emitLacksPayloadAt(Frame& frame, const Inst& inst) {
  const Ref pointer = inst.operands[0];
  const auto read = [&](const Discriminant& discriminant) {
    return frame.place(pointer, discriminant.part.type, discriminant.part.offset);
  };
  frame.define(inst, lacksPayload(pointer.type().child(), read));
}

void emitMarkPayload(Frame& frame, const Inst& inst) {
  const Type type = inst.operands[0].type().child();
  if (!type.hasRuntimeBits() || !hasMark(type)) return;
  const Part mark = type.part(kMarkPart);
  frame.out.line("{} = {};", bare(frame.place(inst.operands[0], mark.type, mark.offset)), payloadMark(type));
}

}  // namespace kzig::codegen::c
