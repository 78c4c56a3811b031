// What reaches below the language: assembly, traps, frames and C's variable arguments.

#include <vector>

#include "sema/calls/call.h"
#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/core/state.h"
#include "sema/core/unit.h"
#include "sema/decls/function.h"
#include "sema/ops/memory.h"
#include "sema/types/types.h"

namespace kzig::sema {

namespace {

/// SPIR-V cannot fail a launch, so there a trap is recorded like a panic. The code that records it keeps the
/// instruction, for a host that does not listen.
bool reportsTraps(Block& block) {
  if (block.pool.target.arch != Arch::spirv64 || block.isTypeOf || isInNakedFunction(block)) return false;
  return block.frame->file != namespaceOf(block.sema, runtimeDecl(block, "status").asType())->file;
}

std::span<const Name> evaluateClobbers(Block& block, const zir::Body& body) {
  if (!body) return {};
  const Type type = langType(block, "assembly.Clobbers");
  const Value set = evaluateDefined(block, body, type, "clobbers must be comptime-known");
  std::vector<Name> names;
  for (const Field& field : type.fields()) {
    if (definedField(block, set, field.name.text(), block.at(body.node)).toBool())
      names.push_back(field.name);
  }
  return block.air.code().arena.copy(names);
}

void checkOutputType(Block& block, Type type, Location where) {
  resolveLayout(block, type, where);
  const bool fitsRegister = type.isInt() || type.isFloat() || type.isBool() || type.isVector() ||
                            type.isAddress() || type.isPacked() || type.isErrorSet() ||
                            type.is(TypeKind::enum_) || type.is(TypeKind::noreturn);
  if (fitsRegister) return;
  Error error(block, where, "invalid inline assembly output type '{}'", type);
  if (type.isSlice()) error.note(where, "consider separate outputs for 'ptr' and 'len'");
  error.noteDeclaration(type).raise();
}

air::Ref assemblyOutput(Block& block, const zir::AsmOperand& output, Location where) {
  const Result target = resultOf(block, output.value);
  if (!target.isPlace() || target.ref().type().pointer().isConst) {
    fail(block, where, "asm cannot output to const '{}'", output.name);
  }
  checkOutputType(block, target.type(), where);
  if (const Value known = target.ref().value())
    refuseComptimeVariable(block, known, "assembly output", output.name.text(), where);
  return target.ref();
}

air::Ref assemblyInput(Block& block, const Operand& input) {
  Pool& pool = block.pool;
  const Type type = input.type();
  if (type.is(TypeKind::comptime_int)) return coerce(block, input, pool.usize).ref;
  if (type.is(TypeKind::comptime_float)) return coerce(block, input, pool.floatType(FloatFormat::f64)).ref;
  if (type.is(TypeKind::function)) return addressOf(block, input, input.location).ref;
  resolveLayout(block, type, input.location);
  if (type.isComptimeOnly()) fail(block, input.location, "cannot pass '{}' to assembly", type);
  return input.ref;
}

Operand evaluateVaList(Block& block, const zir::Body& body) {
  return evaluateAs(block, body, block.pool.pointerType({.child = langType(block, "VaList")}));
}

}  // namespace

Result analyzeAsm(Block& block, const zir::Asm& inst) {
  const std::string source = evaluateString(block, inst.source, "assembly code must be comptime-known");
  if (inst.isGlobal) {
    block.sema.program.assembly.push_back(source);
    return block.pool.voidValue;
  }

  Type type = block.pool.voidType;
  std::vector<air::Ref> operands;
  std::vector<air::AssemblyOperand> outputs;
  std::vector<air::AssemblyOperand> inputs;
  for (const zir::AsmOperand& output : inst.outputs) {
    if (output.isResult) {
      type = typeOperand(block, output.value);
      checkOutputType(block, type, block.here(Piece::item, outputs.size()));
    } else {
      operands.push_back(assemblyOutput(block, output, block.here(Piece::item, outputs.size())));
    }
    outputs.push_back({output.name, output.constraint, output.isResult});
  }
  for (const zir::AsmOperand& input : inst.inputs) {
    // `std.mem.doNotOptimizeAway`, which maths code uses to raise float exceptions, offers its value in
    // memory. A GPU has neither those exceptions nor such operands.
    if (source.empty() && block.pool.target.isGpu() && input.constraint.text().ends_with('m')) continue;
    const Operand operand = operandOf(block, input.value, Piece::item, outputs.size() + inputs.size());
    // SPIR-V's assembly can name a type, which needs no value at run time.
    const bool namesType = block.pool.target.arch == Arch::spirv64 && input.constraint == "t";
    operands.push_back(namesType ? block.pool.voidValue : assemblyInput(block, operand));
    inputs.push_back({input.name, input.constraint});
  }

  Arena& arena = block.air.code().arena;
  const air::Assembly* assembly =
      arena.make(air::Assembly{block.pool.name(source), arena.copy(outputs), arena.copy(inputs),
                               evaluateClobbers(block, inst.clobbers), inst.isVolatile});
  const air::Ref result = emit(block, air::Op::assembly, type, operands, {.assembly = assembly});
  return type.is(TypeKind::noreturn) ? Result::exit() : Result(result);
}

Result analyzeTrap(Block& block, const zir::Builtin& /*inst*/) {
  if (block.isComptime()) fail(block, block.here(), "encountered @trap at comptime");
  if (!reportsTraps(block)) return emitExit(block, air::Op::trap);
  const Result result = callFunction(block, {runtimeDecl(block, "panic.trap"), block.here()}, {});
  return result.isExit() ? result : emitExit(block, air::Op::unreachable);
}

Result analyzeBreakpoint(Block& block, const zir::Builtin& /*inst*/) {
  if (block.isComptime()) fail(block, block.here(), "encountered @breakpoint at comptime");
  if (reportsTraps(block))
    return callFunction(block, {runtimeDecl(block, "panic.breakpoint"), block.here()}, {});
  return emit(block, air::Op::breakpoint, block.pool.voidType);
}

Result analyzeFrameQuery(Block& block, const zir::Builtin& /*inst*/) {
  const bool isReturnAddress = block.op() == zir::Op::return_address;
  if (isReturnAddress && block.isComptime()) return block.pool.usizeValue(0);
  return emit(block, isReturnAddress ? air::Op::return_address : air::Op::frame_address, block.pool.usize);
}

Result analyzeVaStart(Block& block, const zir::Builtin& /*inst*/) {
  const Function* function = block.air.code().function;
  if (function != nullptr && !function->type.signature().isVariadic) {
    fail(block, block.here(), "'@cVaStart' in a non-variadic function");
  }
  return emit(block, air::Op::va_start, langType(block, "VaList"));
}

Result analyzeVaArg(Block& block, const zir::Builtin& inst) {
  const Operand list = evaluateVaList(block, inst.arguments[0]);
  const Type type = evaluateType(block, inst.arguments[1]);
  const Location where = block.here(Piece::item, 1);
  if (!isExternCompatible(block, type, ExternUse::parameter, where)) {
    Error error(block, where, "cannot get '{}' from variadic argument", type);
    explainNotExtern(block, error, type, ExternUse::parameter, where);
    error.noteDeclaration(type).raise();
  }
  return emit(block, air::Op::va_arg, type, {list.ref});
}

Result analyzeVaCopy(Block& block, const zir::Builtin& inst) {
  const Operand list = evaluateVaList(block, inst.arguments[0]);
  return emit(block, air::Op::va_copy, list.type().child(), {list.ref});
}

Result analyzeVaEnd(Block& block, const zir::Builtin& inst) {
  return emit(block, air::Op::va_end, block.pool.voidType, {evaluateVaList(block, inst.arguments[0]).ref});
}

Result analyzeWasmMemory(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  if (pool.target.arch != Arch::wasm32) return analyzeUnavailable(block, inst);
  const air::Detail memory = {.number = evaluateDefined(block, inst.arguments[0], pool.u32,
                                                        "wasm memory index must be comptime-known")
                                            .toU64()};
  if (block.op() == zir::Op::wasm_memory_size) {
    requireRuntime(block, {});
    return emit(block, air::Op::wasm_memory_size, pool.usize, {}, memory);
  }
  const air::Ref pages = evaluateAs(block, inst.arguments[1], pool.usize).ref;
  requireRuntime(block, {});
  return emit(block, air::Op::wasm_memory_grow, pool.isize, {pages}, memory);
}

Result analyzeUnavailable(Block& block, const zir::Builtin& /*inst*/) {
  const std::string_view builtin = zir::spellingOf(block.op());
  if (block.op() == zir::Op::frame || block.op() == zir::Op::frame_type) {
    fail(block, block.here(), "'{}' belongs to async functions, which Zig 0.17 does not have", builtin);
  }
  fail(block, block.here(), "builtin {} is available when targeting {}; targeted CPU architecture is {}",
       builtin, block.op() == zir::Op::make_spirv_type ? "SPIR-V" : "WebAssembly",
       block.pool.target.archName());
}

}  // namespace kzig::sema
