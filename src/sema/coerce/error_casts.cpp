/// Between errors and their codes, names and other sets.

#include <algorithm>
#include <utility>
#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/core/emit.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/safety.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "sema/ops/operators.h"
#include "sema/types/types.h"

namespace kzig::sema {
namespace {

/// The type itself if it is an error set, or the set of an error union.
Type errorSetOf(const Block& block, Type type) {
  if (type.isErrorUnion()) return type.errorSetType();
  if (type.isErrorSet()) return type;
  fail(block, block.here(), "expected error set or error union type, found '{}'", kindName(type));
}

void checkPayloads(const Block& block, Type to, Type from) {
  if (!from.isErrorUnion()) return;
  const Location here = block.here();
  if (!to.isErrorUnion()) fail(block, here, "cannot cast an error union type to error set");
  if (to.child() == from.child()) return;
  Error(block, here, "payload types of error unions must match")
      .note(here, "destination payload is '{}'", to.child())
      .note(here, "operand payload is '{}'", from.child())
      .raise();
}

bool areDisjoint(const ErrorSet& a, const ErrorSet& b) {
  if (a.isAny || b.isAny) return (!a.isAny && a.names.empty()) || (!b.isAny && b.names.empty());
  return std::ranges::none_of(a.names, [&](Name name) { return b.contains(name); });
}

bool isSubset(const ErrorSet& part, const ErrorSet& whole) {
  if (whole.isAny || part.isAny) return whole.isAny;
  return std::ranges::all_of(part.names, [&](Name name) { return whole.contains(name); });
}

/// Panics if a run-time error or error union holds an error that is not in the set.
void checkMemberAtRuntime(Block& block, air::Ref operand, const ErrorSet& set) {
  Pool& pool = block.pool;
  std::vector<BigInt> codes;
  for (const Name name : set.names) codes.emplace_back(pool.errorCode(name));
  if (operand.type().isErrorUnion()) {
    // This is what the error part holds beside a payload.
    codes.emplace_back(0);
    operand = extractPart(block, operand, Type::kErrorPart);
  }
  const air::Ref isMember = isOneOf(block, bitCast(block, operand, pool.u16), std::move(codes));
  check(block, isMember, Panic::unexpected_error_code, {retype(block, operand, pool.anyerror)});
}

/// An error or a panic if the operand, whose set is `from`, holds an error that `to` lacks.
void checkMember(Block& block, const Operand& operand, Type from, Type to) {
  const ErrorSet& wanted = resolveErrorSet(block, to, block.here());
  if (wanted.isAny && from.errorSet().isInferred) return;
  const ErrorSet& given = resolveErrorSet(block, from, operand.location);
  if (operand.type().isErrorSet() && areDisjoint(given, wanted)) {
    fail(block, block.here(), "error sets '{}' and '{}' have no common errors", from, to);
  }
  if (isSubset(given, wanted)) return;

  const Value known = operand.value();
  if (known && known.isError() && !wanted.contains(known.name())) {
    fail(block, block.here(), "'error.{}' not a member of error set '{}'", known.name(), to);
  }
  if (!known && block.isSafe()) checkMemberAtRuntime(block, operand.ref, wanted);
}

}  // namespace

Result analyzeIntFromError(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Operand written = evaluate(block, inst.arguments[0]);
  if (written.type().isErrorSet() && !written.value()) {
    const ErrorSet& set = written.type().errorSet();
    if (!set.isAny && !set.isInferred && set.names.size() <= 1) {
      return pool.integer(pool.u16, set.names.empty() ? 0 : pool.errorCode(set.names.front()));
    }
    requireRuntime(block, written.location);
  }
  return bitCast(block, coerce(block, written, pool.anyerror).ref, pool.u16);
}

Result analyzeErrorFromInt(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Operand operand = coerce(block, evaluate(block, inst.arguments[0]), pool.u16);
  if (const Value known = definedValue(block, operand)) {
    const uint64_t code = known.toU64();
    if (code == 0 || code > pool.errorNames().size()) {
      fail(block, operand.location, "integer value '{}' represents no error", code);
    }
    return pool.error(pool.anyerror, pool.errorNames()[code - 1]);
  }
  requireRuntime(block, operand.location);
  if (block.isSafe()) {
    check(block, emit(block, air::Op::is_error_code, pool.boolType, {operand.ref}),
          Panic::invalid_error_code);
  }
  return bitCast(block, operand.ref, pool.anyerror);
}

Result analyzeErrorCast(Block& block, const zir::Builtin& inst) {
  // Unlike other casts, this one can give an error union.
  Type type = typeOperand(block, inst.resultType);
  while (type.isOptional()) type = type.child();
  if (type.isUnknown()) type = castResultType(block, inst.resultType);
  const Operand operand = evaluate(block, inst.arguments[0]);
  const Type to = errorSetOf(block, type);
  const Type from = errorSetOf(block, operand.type());
  checkPayloads(block, type, operand.type());

  if (!operand.value()) requireRuntime(block, operand.location);
  if (!absorbErrors(block, to, from)) checkMember(block, operand, from, to);
  if (operand.type().isErrorUnion()) return retype(block, operand.ref, type);
  rejectUndefinedLanes(block, operand);
  const air::Ref error = retype(block, operand.ref, to);
  return type.isErrorUnion() ? wrapError(block, type, error) : error;
}

Result analyzeErrorName(Block& block, const zir::Builtin& inst) {
  Pool& pool = block.pool;
  const Operand operand = evaluateAs(block, inst.arguments[0], pool.anyerror);
  if (const Value known = definedValue(block, operand)) return pool.string(known.name().text());
  requireRuntime(block, operand.location);
  return emit(block, air::Op::error_name, pool.terminatedStringType, {operand.ref});
}

}  // namespace kzig::sema
