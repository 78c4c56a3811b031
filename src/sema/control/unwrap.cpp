// Testing optionals and error unions, and taking out what they hold.

#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"
#include "sema/core/safety.h"
#include "sema/ops/arithmetic.h"
#include "sema/ops/composite.h"
#include "syntax/tree.h"

namespace kzig::sema {

namespace {

/// A C pointer can be tested and unwrapped, but holds no payload that could be pointed to.
void expectOptional(const Block& block, Type type, zir::Access access = zir::Access::value) {
  if (type.isOptional() || (type.isCPointer() && access == zir::Access::value)) return;
  Error error(block, block.here(), "expected optional type, found '{}'", type);
  if (type.isErrorUnion()) error.note(block.here(), "consider using 'try', 'catch', or 'if'");
  error.noteDeclaration(type).raise();
}

void expectErrorUnion(const Block& block, Type type) {
  if (type.isErrorUnion()) return;
  Error(block, block.here(), "expected error union type, found '{}'", type).noteDeclaration(type).raise();
}

/// Gives false if the optional is certain to be null, in which case the AIR has ended.
bool checkNotNull(Block& block, Result optional, zir::Access access) {
  const Location where = block.here();
  if (!optional.ref().value() && !block.isSafe()) return true;

  const air::Ref isAbsent = isNull(block, optional, where);
  if (!isAbsent.value()) {
    if (block.isSafe()) check(block, logicalNot(block, isAbsent), Panic::unwrap_null);
    return true;
  }
  if (!isAbsent.value().toBool()) return true;
  if (optional.ref().value() && (block.isComptime() || access != zir::Access::value)) {
    fail(block, where, "unable to unwrap null");
  }
  emitIllegal(block, Panic::unwrap_null);
  return false;
}

}  // namespace

Result analyzeIsNonNull(Block& block, const zir::Unary& inst) {
  const Result optional = resultOf(block, inst.operand);
  if (!optional.type().is(TypeKind::null)) expectOptional(block, optional.type());
  return logicalNot(block, isNull(block, optional, block.here()));
}

Result analyzeOptionalPayload(Block& block, const zir::Unwrap& inst) {
  const Result optional = resultOf(block, inst.base);
  expectOptional(block, optional.type(), inst.access);
  if (inst.isChecked && !checkNotNull(block, optional, inst.access)) return Result::exit();
  return payloadOf(block, optional, inst.access, block.here());
}

Result analyzeIsNonError(Block& block, const zir::Unary& inst) {
  const Result operand = resultOf(block, inst.operand);
  // `catch` also takes a bare error, as long as it does not capture it.
  const bool isCatch = block.frame->tree->kind(block.frame->current->node()) == syntax::NodeKind::catch_expr;
  if (block.op() == zir::Op::is_non_error && !(isCatch && operand.type().isErrorSet())) {
    expectErrorUnion(block, operand.type());
  }
  return logicalNot(block, isError(block, operand, block.here()));
}

Result analyzeErrorPayload(Block& block, const zir::Unwrap& inst) {
  const Result operand = resultOf(block, inst.base);
  expectErrorUnion(block, operand.type());
  return payloadOf(block, operand, inst.access, block.here());
}

Result analyzeErrorCode(Block& block, const zir::Unary& inst) {
  const Result operand = resultOf(block, inst.operand);
  expectErrorUnion(block, operand.type());
  return errorOf(block, operand, block.here());
}

Result analyzeIgnorePayload(Block& block, const zir::Unary& inst) {
  const Type type = resultOf(block, inst.operand).type();
  if (type.isErrorUnion() && !type.child().isVoid() && !type.child().is(TypeKind::noreturn)) {
    Error(block, block.here(), "error union payload is ignored")
        .note(block.here(), "payload value can be explicitly ignored with '|_|'")
        .raise();
  }
  return block.pool.voidValue;
}

}  // namespace kzig::sema
