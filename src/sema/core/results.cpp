// What happens to the result of an expression: coerced, dropped, or evaluated at compile time.

#include <vector>

#include "sema/coerce/coerce.h"
#include "sema/core/error.h"
#include "sema/core/evaluate.h"
#include "sema/core/handlers.h"

namespace kzig::sema {

Result analyzeCoerce(Block& block, const zir::Binary& inst) {
  return coerce(block, operandOf(block, inst.rhs), typeOperand(block, inst.lhs));
}

Result analyzeAs(Block& block, const zir::Builtin& inst) {
  return evaluateAs(block, inst.arguments[1], evaluateType(block, inst.arguments[0]));
}

Result analyzeIgnore(Block& block, const zir::Unary& inst) {
  const Type type = resultOf(block, inst.operand).type();
  const Location here = block.here();
  if (type.isErrorSet()) fail(block, here, "error set of type '{}' is ignored", type);
  if (type.isErrorUnion()) {
    Error(block, here, "error union of type '{}' is ignored", type)
        .note(here, "consider using 'try', 'catch', or 'if'")
        .raise();
  }
  if (!type.isVoid()) {
    Error(block, here, "value of type '{}' ignored", type)
        .note(here, "all non-void values must be used")
        .note(here, "to discard the value, assign it to '_'")
        .raise();
  }
  return block.pool.voidValue;
}

Result analyzeDiscard(Block& block, const zir::Unary& inst) {
  const Type type = resultOf(block, inst.operand).type();
  const Location here = block.here();
  if (type.isErrorSet()) fail(block, here, "error set is discarded");
  if (type.isErrorUnion()) {
    Error(block, here, "error union is discarded")
        .note(here, "consider using 'try', 'catch', or 'if'")
        .raise();
  }
  return block.pool.voidValue;
}

Result analyzeReturnType(Block& block, const zir::None& /*inst*/) { return block.frame->returnType; }

Result analyzeTypeOf(Block& block, const zir::Builtin& inst) {
  Block inner = block;
  inner.comptime = nullptr;
  inner.hint = nullptr;
  inner.isTypeOf = true;

  std::vector<Operand> peers;
  for (const zir::Body& argument : inst.arguments) {
    const air::Builder::Mark start = block.air.mark();
    setOwnSlot(block, block.pool.unknownType);
    const Result result = walk(inner, argument);
    block.air.drop(start);
    if (!result.isExit()) peers.push_back({result.ref(), block.at(argument.node)});
  }
  if (peers.empty()) return block.pool.noreturnType;
  return peers.size() == 1 ? peers.front().type() : peerType(inner, peers, block.here());
}

Result analyzeComptime(Block& block, const zir::Block& inst) {
  const ComptimeReason reason{block.here(), "'comptime' keyword forces comptime evaluation"};
  Block inner = block;
  if (!block.isComptime()) inner.comptime = &reason;

  const Result result = walk(inner, inst.body);
  if (result.isExit()) return result;
  const Operand operand{result.ref(), block.at(inst.body.node)};
  requireKnown(inner, operand, inner.comptime->text);
  return coerce(inner, operand, typeOperand(block, inst.type));
}

Result analyzeTypeExpr(Block& block, const zir::Nested& inst) { return evaluateType(block, inst.body); }

}  // namespace kzig::sema
