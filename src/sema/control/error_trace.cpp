#include "sema/control/error_trace.h"

#include <array>

#include "sema/calls/call.h"
#include "sema/control/join.h"
#include "sema/core/emit.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/core/unit.h"
#include "sema/ops/composite.h"
#include "sema/ops/memory.h"
#include "sema/types/fields.h"

namespace kzig::sema {

namespace {

bool isTraced(const Block& block) {
  const Function* function = block.air.code().function;
  return block.sema.options.tracesErrors && !block.isComptime() && !block.isTypeOf && function != nullptr &&
         function->type.signature().convention.kind != CallingConvention::Kind::naked;
}

Type tracePointerType(Block& block) {
  return block.pool.pointerType({.child = langType(block, "StackTrace")});
}

Operand currentTrace(Block& block) {
  return {emit(block, air::Op::error_trace, block.sema.program.errorTracePointer), block.here()};
}

/// A pointer to the number of addresses in the trace.
Operand traceLength(Block& block) {
  const Operand trace = currentTrace(block);
  return trace.with(partPointer(
      block, trace, requireField(block, trace.type().child(), block.pool.name("index"), block.here())));
}

/// Does `onError(Block&)` if the result is an error, and else cuts the trace back to `length`, if given.
template <typename OnError>
void settleTrace(Block& block, const Operand& result, air::Ref length, const OnError& onError) {
  const auto onSuccess = [&](Block& branch) {
    if (length) store(branch, traceLength(branch), result.with(length));
  };
  const bool isUndefined = result.value() && result.value().isUndefined();
  const air::Ref failed = isUndefined ? block.pool.falseValue : isError(block, result, result.location);
  if (const Value known = failed.value()) {
    known.toBool() ? onError(block) : onSuccess(block);
    return;
  }

  Join join(block, block.pool.voidType);
  const auto analyzeBranch = [&](const auto& work) {
    Branch branch(block, result.location);
    work(branch.block);
    join.jump(branch.block, result.with(block.pool.voidValue));
    return branch.take();
  };
  const std::array bodies = {analyzeBranch(onError), analyzeBranch(onSuccess)};
  join.finish(emitExit(block, air::Op::cond_br, {failed}, {}, bodies), result.location);
}

/// A GPU has no traces, so its tests note just where each error came from, for the report of one that fails.
void noteErrorForGpuTest(Block& block, const Operand& result) {
  const bool isRunning = !block.isComptime() && !block.isTypeOf && block.air.code().function != nullptr;
  const bool isNew = result.value() && result.value().isError();
  const bool isInTest = block.frame->decl->signature == nullptr;
  if (!isRunning || !result.type().isErrorUnion() || !(isNew || isInTest)) return;
  settleTrace(block, result, {}, [&](Block& failing) {
    const Value note = runtimeDecl(failing, isNew ? "testing.noteNewError" : "testing.noteError");
    const Operand error = result.with(errorOf(failing, result, result.location));
    callFunction(failing, {note, failing.here()}, {&error, 1});
  });
}

}  // namespace

void enterErrorTrace(Block& block) {
  if (!isTraced(block)) return;
  Type& pointerType = block.sema.program.errorTracePointer;
  if (!pointerType) pointerType = tracePointerType(block);
  block.unit.traceLengthOnEntry = load(block, traceLength(block));
}

void traceReturn(Block& block, const Operand& result) {
  if (block.sema.options.tested != nullptr && block.pool.target.isGpu()) noteErrorForGpuTest(block, result);
  if (!isTraced(block)) return;
  const bool tidiesUp = block.frame->returnLabel == nullptr && block.unit.mayHaveGrownTrace;
  settleTrace(block, result, tidiesUp ? block.unit.traceLengthOnEntry : air::Ref(), [](Block& failing) {
    callFunction(failing, {langDecl(failing, "returnError"), failing.here()}, {});
  });
}

Result analyzeSaveErrorTrace(Block& block, const zir::None& /*inst*/) {
  return isTraced(block) ? load(block, traceLength(block)) : block.pool.voidValue;
}

Result analyzeRestoreErrorTrace(Block& block, const zir::Binary& inst) {
  const air::Ref length = resultOf(block, inst.lhs).ref();
  if (isTraced(block) && length.inst() != nullptr && block.unit.mayHaveGrownTrace) {
    const Operand result =
        inst.rhs ? operandOf(block, inst.rhs) : Operand{block.pool.voidValue, block.here()};
    settleTrace(block, result, length, [](Block& /*failing*/) {});
  }
  return block.pool.voidValue;
}

Result analyzeErrorReturnTrace(Block& block, const zir::Builtin& /*inst*/) {
  const Type type = block.pool.optionalType(tracePointerType(block));
  return isTraced(block) ? wrapPayload(block, type, currentTrace(block).ref) : block.pool.null(type);
}

}  // namespace kzig::sema
