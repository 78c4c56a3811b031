/// Calls, returns, the error return trace and variadic arguments. C itself passes every value.

#include "codegen/c/instructions.h"
#include "codegen/refusal.h"
#include "support/format.h"
#include "support/split_join.h"

namespace kzig::codegen::c {
namespace {

using air::CallMode;
using air::Inst;
using air::Ref;

/// How many returns a trace remembers.
constexpr uint64_t kTraceLength = 32;

/// Null unless the callee is comptime-known.
const Function* directCallee(Ref callee) {
  const Value value = callee.value();
  if (!value) return nullptr;
  if (value.kind() == ValueKind::function) return &value.function();
  return value.kind() == ValueKind::pointer && value.address().offset == 0 ? value.address().function
                                                                           : nullptr;
}

Expression calleeOf(Frame& frame, const Inst& inst, const Signature& signature) {
  Unit& unit = frame.unit;
  const std::string type = unit.types.prototype(signature, "(*)");
  const Function* direct = directCallee(inst.operands[0]);
  if (direct == nullptr) return fmt::format("(({}){})", type, frame.operand(inst.operands[0]));

  const std::string& name = unit.symbols.nameOf(*direct);
  const bool isDeclaredAlike =
      type == unit.types.prototype(unit.symbols.resolve(*direct).type.signature(), "(*)");
  if (isDeclaredAlike && inst.detail.call != CallMode::never_inline) return name;
  return fmt::format("(({})kz_opaque((ptr)&{}))", type, name);
}

/// `list` is an expression for the address of a `std.lang.VaList`, which has the layout of C's list.
Expression vaList(const Expression& list) { return fmt::format("*(__builtin_va_list *){}", list); }

}  // namespace

Expression errorTraceOf(Frame& frame) {
  if (!frame.errorTrace.empty()) return frame.errorTrace;
  Unit& unit = frame.unit;
  const Type type = unit.program.errorTracePointer.child();
  const std::string trace = frame.locals.reserve(unit.types.name(type), "trace");
  const std::string addresses =
      frame.locals.reserve(unit.types.name(unit.pool.arrayType(kTraceLength, unit.pool.usize)), "returns");
  const auto field = [&](std::string_view name) {
    return trace + memberOf(type, type.container().fieldNamed(unit.pool.name(name)).value_or(0));
  };
  frame.prologue.line("{} = 0;", field("index"));
  frame.prologue.line("{}.start = &{};", field("instruction_addresses"), addresses);
  frame.prologue.line("{}.len = {};", field("instruction_addresses"), kTraceLength);
  return frame.errorTrace = "(ptr)&" + trace;
}

void emitCall(Frame& frame, const Inst& inst) {
  const Type calleeType = inst.operands[0].type();
  const Signature& signature = (calleeType.isPointer() ? calleeType.child() : calleeType).signature();
  std::vector<std::string> arguments;
  for (const Ref argument : inst.operands.subspan(1)) {
    if (argument.type().hasRuntimeBits()) arguments.emplace_back(bare(frame.operand(argument)));
  }
  if (frame.unit.types.takesErrorTrace(signature)) arguments.push_back(errorTraceOf(frame));
  const Expression call = fmt::format("{}({})", calleeOf(frame, inst, signature), join(arguments, ", "));

  const bool isUsed = inst.type.hasRuntimeBits() && !frame.liveness.isUnused(inst);
  if (inst.detail.call == CallMode::always_tail) {
    frame.hasTailCall = true;
    // The instructions that follow are never reached, but they name the result.
    if (isUsed) frame.result(inst);
    return frame.out.line("KZ_TAIL return {};", call);
  }
  if (isUsed) {
    frame.define(inst, call);
  } else {
    frame.out.line("{};", call);
  }
  if (inst.detail.call == CallMode::never_tail) frame.out.line("__asm__ volatile(\"\");");
  if (inst.isNoreturn()) frame.out.line("__builtin_unreachable();");
}

void emitRet(Frame& frame, const Inst& inst) {
  if (!frame.signature.result.hasRuntimeBits()) return frame.out.line("return;");
  frame.out.line("return {};", bare(frame.operand(inst.operands[0])));
}

void emitVaStart(Frame& frame, const Inst& inst) {
  size_t last = frame.parameters.size() - 1;
  while (!frame.signature.parameters[last].type.hasRuntimeBits()) --last;
  frame.out.line("__builtin_va_start({}, {});", vaList("&" + frame.result(inst)), frame.parameters[last]);
}

/// C widens a narrow argument to `int` or `double`.
void emitVaArg(Frame& frame, const Inst& inst) {
  const Type type = inst.type;
  if (!type.hasRuntimeBits()) return;
  Pool& pool = frame.unit.pool;
  Type passed = type;
  if (integerOf(type) && type.size() < pool.i32.size()) passed = pool.i32;
  if (type.isFloat() && type.floatFormat() == FloatFormat::f32) passed = pool.floatType(FloatFormat::f64);
  const Expression argument = fmt::format("__builtin_va_arg({}, {})", vaList(frame.operand(inst.operands[0])),
                                          frame.unit.types.name(passed));
  frame.define(inst, passed == type ? argument : frame.unit.scalars.convert({passed, argument}, type).text);
}

void emitVaCopy(Frame& frame, const Inst& inst) {
  frame.out.line("__builtin_va_copy({}, {});", vaList("&" + frame.result(inst)),
                 vaList(frame.operand(inst.operands[0])));
}

void emitVaEnd(Frame& frame, const Inst& inst) {
  frame.out.line("__builtin_va_end({});", vaList(frame.operand(inst.operands[0])));
}

}  // namespace kzig::codegen::c
