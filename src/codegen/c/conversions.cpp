/// Conversions between numbers, between layouts of the same bits, and from tags and errors to names.

#include "codegen/c/constants.h"
#include "codegen/c/instructions.h"

namespace kzig::codegen::c {
namespace {

using air::Inst;
using air::Ref;

/// How a type's logical bits lie in memory: in pieces of `width` bits, `stride` bytes apart.
struct Pieces {
  uint64_t width = 0;
  uint64_t stride = 0;

  bool isDense() const { return width == 8 * stride; }
};

/// The lanes of a vector have no padding, so it is one piece.
Pieces piecesOf(Type type) {
  while (type.isArray()) type = type.child();
  return {type.bitSize(), type.size()};
}

/// The operand in memory, as a variable of its own if it is a scalar.
Expression inMemory(Frame& frame, Ref operand) {
  if (!isScalar(operand.type()) || operand.value()) return frame.object(operand);
  return fmt::format("(({}[]){{{}}})", frame.unit.types.name(operand.type()), frame.operand(operand));
}

void copyBytes(Frame& frame, const std::string& to, const Expression& from, uint64_t size) {
  frame.out.line("__builtin_memcpy(&{}, &{}, {});", to, from, size);
}

}  // namespace

void emitNumberCast(Frame& frame, const Inst& inst) {
  frame.defineLanes(inst, [&](const std::string& index) {
    return frame.unit.scalars.convert(frame.lane(inst.operands[0], index), inst.type.scalar()).text;
  });
}

void emitAddressCast(Frame& frame, const Inst& inst) {
  frame.defineLanes(inst, [&](const std::string& index) {
    return fmt::format("({}){}", frame.unit.types.name(inst.type.scalar()),
                       frame.lane(inst.operands[0], index).text);
  });
}

void emitRetype(Frame& frame, const Inst& inst) {
  const Ref operand = inst.operands[0];
  Types& types = frame.unit.types;
  if (!operand.type().hasRuntimeBits())
    return frame.define(inst, literal(frame.unit, frame.unit.pool.undefined(inst.type)));
  if (integerOf(inst.type) && integerOf(operand.type())) return emitNumberCast(frame, inst);
  if (types.name(inst.type) != types.name(operand.type())) {
    return copyBytes(frame, frame.result(inst), inMemory(frame, operand),
                     std::min(inst.type.size(), operand.type().size()));
  }
  if (frame.isFixed(operand)) return frame.defineFixed(inst, frame.operand(operand));
  frame.define(inst, frame.operand(operand));
}

void emitBitCast(Frame& frame, const Inst& inst) {
  const Ref operand = inst.operands[0];
  if (isScalar(inst.type) && isScalar(operand.type())) {
    return frame.define(inst, frame.unit.scalars.bitCast(frame.scalar(operand), inst.type));
  }
  const std::string result = frame.result(inst);
  const Expression source = inMemory(frame, operand);
  const Pieces to = piecesOf(inst.type);
  const Pieces from = piecesOf(operand.type());
  if (to.isDense() && from.isDense()) return copyBytes(frame, result, source, inst.type.size());

  frame.out.line("KZ_CLEAR({});", result);
  frame.out.line("kz_recast(&{}, {}, {}, &{}, {}, {}, {});", result, to.width, to.stride, source, from.width,
                 from.stride, inst.type.bitSize());
  const Expression normal = frame.unit.scalars.normalize(inst.type, result);
  if (normal != result) frame.out.line("{} = {};", result, normal);
}

void emitRepack(Frame& frame, const Inst& inst) {
  const Ref operand = inst.operands[0];
  const Type type = inst.type;
  if (type.isVector()) {
    return frame.defineLanes(inst, [&](const std::string& index) {
      return frame.unit.scalars.normalize(type.child(),
                                          fmt::format("{}.at[{}]", frame.operand(operand), index));
    });
  }
  const std::string array = frame.result(inst);
  frame.openLoop(std::to_string(type.length()));
  frame.out.line("{}.at[i] = {};", array, bare(frame.lane(operand, "i").text));
  frame.out.close();
  if (type.sentinel()) frame.assign(array + memberOf(type, type.length()), type.sentinel(), false);
}

void emitTagName(Frame& frame, const Inst& inst) {
  const Ref tag = inst.operands[0];
  frame.define(
      inst, fmt::format("{}({})", frame.unit.symbols.nameOfTagNamer(tag.type()), bare(frame.operand(tag))));
}

void emitErrorName(Frame& frame, const Inst& inst) {
  Pool& pool = frame.unit.pool;
  const Type text = pool.terminatedStringType;
  // No error has the code 0.
  std::vector<Value> names = {pool.undefined(text)};
  for (const Name name : pool.errorNames()) names.push_back(pool.stringSlice(text, name.text()));
  const Value table = pool.aggregate(pool.arrayType(names.size(), text), names);
  frame.define(inst, fmt::format("{}.at[{}]", frame.object(table), frame.operand(inst.operands[0])));
}

void emitIsErrorCode(Frame& frame, const Inst& inst) {
  frame.define(inst, fmt::format("((u32){} - 1 < {})", frame.operand(inst.operands[0]),
                                 frame.unit.pool.errorNames().size()));
}

}  // namespace kzig::codegen::c
