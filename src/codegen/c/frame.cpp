#include "codegen/c/frame.h"

#include <algorithm>
#include <bit>

#include "codegen/c/constants.h"
#include "codegen/refusal.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen::c {

using air::Inst;
using air::Ref;

Frame::Frame(Unit& forUnit, const air::Code& code)
    : unit(forUnit), signature(code.function->type.signature()), liveness(code), bindings_(code.instCount) {
  const std::span<const Name> names = code.function->parameterNames;
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    parameters.push_back(identifier(names[index].text(), fmt::format("a{}", index)));
  }
  if (unit.types.takesErrorTrace(signature)) errorTrace = "trace";
}

Expression Frame::operand(Ref ref) {
  if (const Value value = ref.value()) return literal(unit, value);
  return ref.type().hasRuntimeBits() ? bindings_[ref.inst()->index].text : "0";
}

Expression Frame::object(Ref ref) {
  const Value value = ref.value();
  if (!value) return operand(ref);
  return fmt::format("(*(const {} *)&{})", unit.types.name(ref.type()), unit.symbols.nameOfConstant(value));
}

Scalar Frame::lane(Ref ref, const std::string& index) {
  const Type type = ref.type();
  if (!type.isVector()) return scalar(ref);
  const Type element = type.child();
  if (!type.hasRuntimeBits()) return {element, "0"};
  if (ref.value() && ref.value().repeated()) return scalar(ref.value().repeated());
  if (hasWholeLanes(type)) return {element, fmt::format("{}.lane[{}]", operand(ref), index)};
  if (element.isBool()) return {element, fmt::format("KZ_BIT({}.bits, {})", operand(ref), index)};
  const Expression stored = fmt::format("KZ_LANE({}, {}, {}.bits, {})", unit.types.name(element),
                                        element.bitSize(), operand(ref), index);
  return {element, unit.scalars.normalize(element, stored)};
}

Expression Frame::place(Ref pointer, Type type, uint64_t offset) {
  const PointerInfo& info = pointer.type().pointer();
  if (info.space != AddressSpace::generic) {
    throw Failure(fmt::format("the C back end cannot reach the address space '{}'", info.space));
  }
  const std::string& name = unit.types.name(type);
  if (pointer.inst() != nullptr && offset == 0 && !info.isVolatile) {
    const Binding& known = bindings_[pointer.inst()->index];
    if (known.variableType == type) return known.variable;
  }
  const Expression address =
      offset == 0 ? operand(pointer) : fmt::format("((u8 *){} + {})", operand(pointer), offset);
  const std::string_view qualifier = info.isVolatile ? "volatile " : "";
  const bool isAligned = (pointer.type().pointeeAlignment() | offset) % type.alignment() == 0;
  if (!isAligned) return fmt::format("KZ_UNALIGNED({}{}, {})", qualifier, name, address);
  return fmt::format("(*({}{} *){})", qualifier, name, address);
}

std::string Frame::result(const Inst& inst) {
  const std::string& type = unit.types.name(inst.type);
  return bindings_[inst.index].text =
             liveness.isAddressTaken(inst) ? locals.reserve(type) : locals.acquire(type, inst);
}

void Frame::define(const Inst& inst, const Expression& expression) {
  if (&inst == folded) {
    bindings_[inst.index].text = expression;
    return;
  }
  // A folded operand may have left its value in the very variable that the result gets.
  const std::string variable = result(inst);
  if (variable != expression) out.line("{} = {};", variable, bare(expression));
}

void Frame::defineFixed(const Inst& inst, const Expression& expression) {
  if (liveness.isAddressTaken(inst)) return define(inst, expression);
  bindings_[inst.index] = {.text = expression, .isFixed = true};
}

void Frame::defineAddress(const Inst& inst, const std::string& variable) {
  defineFixed(inst, fmt::format("(ptr)&{}", variable));
  bindings_[inst.index].variable = variable;
  bindings_[inst.index].variableType = inst.type.child();
}

bool Frame::isFixed(Ref ref) const { return ref.inst() == nullptr || bindings_[ref.inst()->index].isFixed; }

void Frame::assign(const Expression& lvalue, Ref ref, bool isSafe) {
  if (!ref.type().hasRuntimeBits()) return;
  if (!ref.value() || !ref.value().isUndefined())
    return out.line("{} = {};", bare(lvalue), bare(operand(ref)));
  if (isSafe) out.line("KZ_UNDEFINE({});", bare(lvalue));
}

void Frame::setLane(const std::string& vector, Type type, const std::string& index, const Expression& value) {
  const Type element = type.child();
  if (hasWholeLanes(type)) return out.line("{}.lane[{}] = {};", vector, index, bare(value));
  if (element.isBool()) return out.line("kz_set_bit({}.bits, {}, {});", vector, index, bare(value));
  out.line("KZ_SET_LANE({}, {}, {}.bits, {}, {});", unit.types.name(element), element.bitSize(), vector,
           index, value);
}

std::string Frame::vectorResult(const Inst& inst) {
  std::string vector = result(inst);
  if (!hasWholeLanes(inst.type)) out.line("KZ_CLEAR({});", vector);
  return vector;
}

void Frame::openLoop(const Expression& end, uint64_t start) {
  out.open(fmt::format("for (u64 i = {}; i < {}; ++i)", start, end));
}

void Frame::releaseOperands(const Inst& inst) {
  for (size_t position = 0; position < inst.operands.size(); ++position) {
    if (liveness.operandDies(inst, position)) locals.release(*inst.operands[position].inst());
  }
}

}  // namespace kzig::codegen::c
