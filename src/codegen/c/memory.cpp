/// Variables, loads, stores and pointer arithmetic.

#include "air/op_info.h"
#include "codegen/c/constants.h"
#include "codegen/c/instructions.h"

namespace kzig::codegen::c {
namespace {

using air::Inst;
using air::Ref;

/// The result is the first operand, moved by `bytes`. That is integer arithmetic, since C lets a pointer
/// move only within an object, and not from null even by nothing.
void defineMoved(Frame& frame, const Inst& inst, const Operator& direction, const Expression& bytes,
                 bool isFixed) {
  Expression address = frame.operand(inst.operands[0]);
  if (bytes != "0") address = fmt::format("(ptr)((u64){} {} {})", address, direction.symbol, bytes);
  if (isFixed && frame.isFixed(inst.operands[0])) return frame.defineFixed(inst, address);
  frame.define(inst, address);
}

Expression sizeOf(Frame& frame, Ref count, Type element) {
  if (element.size() == 0) return "0";
  return element.size() == 1 ? frame.operand(count)
                             : fmt::format("{} * {}", frame.operand(count), element.size());
}

/// Element `i` of those that `pointer` points to.
Expression elementOf(Frame& frame, Ref pointer, Type element) {
  const std::string type = fmt::format("{}{}", pointer.type().pointer().isVolatile ? "volatile " : "",
                                       frame.unit.types.name(element));
  return fmt::format("KZ_UNALIGNED({}, (u8 *){} + i * {})", type, frame.operand(pointer), element.size());
}

}  // namespace

void emitAlloc(Frame& frame, const Inst& inst) {
  const Type content = inst.type.child();
  const uint32_t alignment = inst.type.pointeeAlignment();
  if (!content.hasRuntimeBits()) return frame.defineFixed(inst, danglingPointer(alignment));
  frame.defineAddress(inst, frame.locals.reserve(frame.unit.types.name(content), inst.detail.name.text(),
                                                 alignment > content.alignment() ? alignment : 0));
}

void emitValueAddress(Frame& frame, const Inst& inst) {
  const Ref operand = inst.operands[0];
  const Type type = operand.type();
  if (operand.value() && type.size() != 0) {
    return frame.defineFixed(inst,
                             fmt::format("(ptr)&{}", frame.unit.symbols.nameOfConstant(operand.value())));
  }
  if (!type.hasRuntimeBits()) return frame.defineFixed(inst, danglingPointer(type.alignment()));
  frame.defineFixed(inst, fmt::format("(ptr)&{}", frame.operand(operand)));
}

void emitLoad(Frame& frame, const Inst& inst) {
  if (!inst.type.hasRuntimeBits()) return;
  frame.define(inst, frame.unit.scalars.normalize(inst.type, frame.pointee(inst.operands[0])));
}

void emitStore(Frame& frame, const Inst& inst) {
  const Ref value = inst.operands[1];
  if (value.type().hasRuntimeBits())
    frame.assign(frame.place(inst.operands[0], value.type()), value, inst.isSafe);
}

void emitPartPointer(Frame& frame, const Inst& inst) {
  const uint64_t offset = inst.operands[0].type().child().part(inst.detail.number).offset;
  defineMoved(frame, inst, kAdd, std::to_string(offset), true);
}

void emitParentPointer(Frame& frame, const Inst& inst) {
  defineMoved(frame, inst, kSub, std::to_string(inst.type.child().part(inst.detail.number).offset), true);
}

void emitPointerStep(Frame& frame, const Inst& inst, const Operator& direction) {
  const Ref count = inst.operands[1];
  defineMoved(frame, inst, direction, sizeOf(frame, count, inst.type.child()),
              static_cast<bool>(count.value()));
}

void emitCopy(Frame& frame, const Inst& inst) {
  const Ref to = inst.operands[0];
  const Ref from = inst.operands[1];
  const Type element = to.type().child();
  if (!element.hasRuntimeBits()) return;
  const bool isVolatile = to.type().pointer().isVolatile || from.type().pointer().isVolatile;
  frame.out.line("kz_{}({}, {}, {});", isVolatile ? "volatile_move" : air::infoOf(inst.op).name,
                 frame.operand(to), frame.operand(from), sizeOf(frame, inst.operands[2], element));
}

void emitMemset(Frame& frame, const Inst& inst) {
  const Ref to = inst.operands[0];
  const Ref value = inst.operands[1];
  const Type element = value.type();
  const bool isUndefined = value.value() && value.value().isUndefined();
  if (!element.hasRuntimeBits() || (isUndefined && !inst.isSafe)) return;
  if (!to.type().pointer().isVolatile && (isUndefined || (isScalar(element) && element.size() == 1))) {
    return frame.out.line("kz_memset({}, {}, {});", frame.operand(to),
                          isUndefined ? "0xaa" : "(u8)" + frame.operand(value),
                          sizeOf(frame, inst.operands[2], element));
  }
  frame.openLoop(frame.operand(inst.operands[2]));
  frame.assign(elementOf(frame, to, element), value, inst.isSafe);
  frame.out.close();
}

/// C has no way to prefetch instructions, and a prefetch is only a hint.
void emitPrefetch(Frame& frame, const Inst& inst) {
  const uint64_t options = inst.detail.number;
  const bool isData = (options >> 3) != 0;
  if (!isData) return;
  frame.out.line("__builtin_prefetch({}, {}, {});", frame.operand(inst.operands[0]), options & 1,
                 options >> 1 & 3);
}

}  // namespace kzig::codegen::c
