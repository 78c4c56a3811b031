#include "sema/core/safety.h"

#include <array>
#include <vector>

#include "sema/calls/call.h"
#include "sema/coerce/coerce.h"
#include "sema/comptime/comptime_memory.h"
#include "sema/control/join.h"
#include "sema/core/emit.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/lang.h"
#include "sema/core/unit.h"
#include "sema/decls/function.h"
#include "sema/decls/replacements.h"
#include "sema/ops/memory.h"

namespace kzig::sema {

namespace {

/// In the order of `Panic`.
constexpr std::array<std::string_view, 28> kHandlerNames = {
    "call",
    "sentinelMismatch",
    "unwrapError",
    "outOfBounds",
    "startGreaterThanEnd",
    "inactiveUnionField",
    "sliceCastLenRemainder",
    "reachedUnreachable",
    "unwrapNull",
    "castToNull",
    "incorrectAlignment",
    "invalidErrorCode",
    "unexpectedErrorCode",
    "integerOutOfBounds",
    "integerOverflow",
    "shlOverflow",
    "shrOverflow",
    "divideByZero",
    "exactDivisionRemainder",
    "integerPartOutOfBounds",
    "corruptSwitch",
    "shiftRhsTooBig",
    "invalidEnumValue",
    "forLenMismatch",
    "copyLenMismatch",
    "memcpyAlias",
    "noreturnReturned",
    "loadUninstantiableType",
};
static_assert(kHandlerNames.size() == static_cast<size_t>(Panic::load_uninstantiable_type) + 1);

Value handlerOf(Block& block, Panic panic) {
  const auto index = static_cast<size_t>(panic);
  std::vector<Value>& handlers = block.sema.panicHandlers;
  handlers.resize(kHandlerNames.size());
  if (!handlers[index]) {
    const Result handler = member(block, panicNamespace(block), block.pool.name(kHandlerNames[index]),
                                  zir::Access::value, block.here());
    handlers[index] =
        requireKnown(block, {handler.ref(), block.here()}, "a panic handler must be a constant");
  }
  return handlers[index];
}

Result emitPanic(Block& block, Panic panic, std::initializer_list<air::Ref> arguments) {
  if (isInNakedFunction(block) || block.isTypeOf) return emitExit(block, air::Op::trap);

  if (block.hint != nullptr && *block.hint == air::BranchHint::none) *block.hint = air::BranchHint::cold;

  std::vector<Operand> operands;
  for (const air::Ref argument : arguments) operands.push_back({argument, block.here()});

  // An inline handler is not the program's doing, so it must not use up the program's quota.
  const uint32_t branches = std::exchange(block.unit.branches, 0);
  const Result result = callFunction(block, {handlerOf(block, panic), block.here()}, operands);
  block.unit.branches = branches;
  return result.isExit() ? result : emitExit(block, air::Op::unreachable);
}

}  // namespace

air::Body panicBody(Block& block, Panic panic, std::initializer_list<air::Ref> arguments) {
  requireRuntime(block, {});
  Branch failure(block, block.here());
  emitPanic(failure.block, panic, arguments);
  return failure.take(air::BranchHint::cold);
}

void check(Block& block, air::Ref ok, Panic panic, std::initializer_list<air::Ref> arguments) {
  const Value known = ok.value();
  if (known && (known.type().isVector() ? known.repeated() : known) == block.pool.trueValue) return;
  if (ok.type().isVector()) {
    if (ok.type().length() == 0) return;
    ok = emit(block, air::Op::reduce, block.pool.boolType, {ok}, {.reduction = air::Reduction::bit_and});
  }
  const air::Body failure = panicBody(block, panic, arguments);
  emit(block, air::Op::guard, block.pool.voidType, {ok}, {}, {&failure, 1});
}

Result emitIllegal(Block& block, Panic panic, std::initializer_list<air::Ref> arguments) {
  if (!block.isSafe()) return emitExit(block, air::Op::unreachable);
  return emitPanic(block, panic, arguments);
}

Result emitUnexpectedError(Block& block, const Operand& error) {
  if (const Value known = definedValue(block, error)) {
    Error(block, error.location, "caught unexpected error '{}'", known.name()).noteComptimeReason().raise();
  }
  return emitIllegal(block, Panic::unwrap_error, {retype(block, error.ref, block.pool.anyerror)});
}

Result analyzePanic(Block& block, const zir::Builtin& inst) {
  const Operand message = evaluateAs(block, inst.arguments[0], block.pool.stringType);
  if (block.isComptime()) {
    const Value text = requireKnown(block, message, "panic message must be comptime-known");
    fail(block, block.here(), "encountered @panic at comptime: {}",
         loadString(block, text, message.location));
  }
  if (isInNakedFunction(block)) fail(block, block.here(), "runtime @panic not allowed in naked function");
  return emitPanic(block, Panic::call, {message.ref, block.pool.nullLiteral});
}

}  // namespace kzig::sema
