// Calls that walk the callee's code: inline, or at compile time.

#include <algorithm>

#include "sema/calls/call_steps.h"
#include "sema/coerce/coerce.h"
#include "sema/control/join.h"
#include "sema/core/evaluate.h"
#include "sema/decls/function.h"
#include "sema/types/error_sets.h"
#include "support/hash.h"

namespace kzig::sema {

namespace {

/// Inline and comptime calls need the callee's code, and a modifier that does not forbid using it.
void checkWalkable(const Block& block, const Call& call) {
  const std::string_view kind = block.isComptime() ? "comptime" : "inline";
  if (call.modifier == CallModifier::never_inline || call.modifier == CallModifier::never_tail) {
    const std::string_view modifier =
        call.modifier == CallModifier::never_inline ? "never_inline" : "never_tail";
    if (block.isComptime())
      fail(block, block.here(), "unable to perform '{}' call at compile-time", modifier);
    fail(block, block.here(), "cannot perform inline call with '{}' modifier", modifier);
  }
  if (call.function == nullptr) {
    Error(block, call.callee.location, "unable to resolve comptime value")
        .note(call.callee.location, "function being called {} must be comptime-known",
              block.isComptime() ? "at comptime" : "inline")
        .raise();
  }
  if (call.decl == nullptr)
    Error(block, block.here(), "{} call of extern function", kind).noteComptimeReason().raise();
  if (call.signature.isVariadic) fail(block, block.here(), "{} call of variadic function", kind);
  if (!block.isComptime() && call.function->isNoinline)
    fail(block, block.here(), "inline call of noinline function");
}

/// An inline call that repeats an enclosing one with the same known arguments can only go on for ever.
void checkInlineRecursion(const Block& block, const Call& call) {
  const auto isSameCall = [&](const Frame& outer) {
    const std::span<const zir::Parameter> parameters = call.declared()->parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const air::Ref passed = outer.slots[parameters[i].slot.index()].ref();
      if (passed.type() != call.arguments[i].type()) return false;
      const Value earlier = passed.value();
      if (earlier != call.arguments[i].value() || (earlier && earlier.reachesComptimeVariable()))
        return false;
    }
    return true;
  };
  for (const Frame* outer = block.frame; outer->inlineCall != nullptr; outer = outer->caller) {
    if (outer->function == call.function && isSameCall(*outer))
      fail(block, block.here(), "inline call is recursive");
  }
}

Result walkCallee(Block& block, Call& call, Type written) {
  Pool& pool = block.pool;
  const Location site = block.here();
  countBranch(block, site);

  Frame& frame = *call.frame;
  frame.function = call.function;
  frame.returnType =
      call.infersErrors() ? pool.errorUnionType(pool.inferredErrorSetType(nullptr), written) : written;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    frame.slots[call.declared()->parameters[i].slot.index()] = call.arguments[i].ref;
  }
  if (!block.isComptime()) {
    checkInlineRecursion(block, call);
    frame.inlineCall =
        block.air.code().arena.make(air::InlineCall{call.function, {site, block.frame->inlineCall}});
  }

  Join join(block, pool.unknownType);
  frame.returnLabel = &join.label();
  join.label().owner = nullptr;
  Block callee = block;
  callee.frame = &frame;
  callee.wantsSafety = isSafeByDefault(block.sema, *frame.file);
  callee.isFastMath = false;
  callee.isApproximate = false;
  if (block.isComptime()) callee.hint = nullptr;
  walkFunctionCode(callee);
  if (!call.infersErrors()) return join.finish(Result::exit(), site);

  // Each such call infers a set of its own. As an ordinary one it is the same type for every like call.
  const Type inferred = frame.returnType.errorSetType();
  completeErrorSetIfPossible(block.sema, inferred);
  const Result result = join.finish(Result::exit(), site);
  const ErrorSet& errors = inferred.errorSet();
  if (result.isExit() || !errors.isComplete) return result;
  return retype(block, result.ref(),
                pool.errorUnionType(errors.isAny ? pool.anyerror : pool.errorSetType(errors.names), written));
}

}  // namespace

Result callAtComptime(Block& block, Call& call, Type written) {
  checkWalkable(block, call);
  std::vector<Value>& values = call.comptimeArguments;
  uint64_t hash = call.function->index;
  bool isRepeatable = true;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!call.arguments[i].value()) {
      Error(block, call.arguments[i].location, "unable to resolve comptime value")
          .noteComptimeReason()
          .raise();
    }
    values[i] = call.arguments[i].value();
    hash = hashMix(hash, values[i].id());
    isRepeatable = isRepeatable && !values[i].reachesComptimeVariable();
  }

  Unit& unit = block.unit;
  const Memo* memo = block.sema.memos.find(hash, [&](const Memo& known) {
    return known.function == call.function && std::ranges::equal(known.arguments, values);
  });
  // One that would pass the quota runs again, to fail where it does.
  if (memo != nullptr && uint64_t{unit.branches} + memo->branches <= std::max(unit.quota, memo->quota)) {
    unit.branches += memo->branches;
    unit.quota = std::max(unit.quota, memo->quota);
    unit.requestedQuota = std::max(unit.requestedQuota, memo->quota);
    return memo->result;
  }

  const uint32_t branchesBefore = unit.branches;
  const uint32_t outerRequest = std::exchange(unit.requestedQuota, 0);
  const bool outerEffects = std::exchange(unit.hasEffects, false);
  const Result result = walkCallee(block, call, written ? written : writtenReturnType(block, call));
  const Value value = result.ref().value();
  if (memo == nullptr && isRepeatable && value && !value.reachesComptimeVariable() && !unit.hasEffects) {
    Arena& arena = block.pool.arena;
    block.sema.memos.add(hash, arena.make(Memo{call.function, arena.copy(values), value,
                                               unit.branches - branchesBefore, unit.requestedQuota}));
  }
  unit.requestedQuota = std::max(unit.requestedQuota, outerRequest);
  unit.hasEffects = unit.hasEffects || outerEffects;
  return result;
}

Result callInline(Block& block, Call& call, Type written) {
  checkWalkable(block, call);
  return walkCallee(block, call, written);
}

}  // namespace kzig::sema
