// Unary and binary operators, and the assignments that apply one.

#include "astgen/lowering.h"
#include "support/bug.h"
#include "support/format.h"

namespace kzig::astgen {

namespace {

Op opOf(NodeKind kind) {
  switch (kind) {
    case NodeKind::add: return Op::add;
    case NodeKind::add_wrap: return Op::add_wrap;
    case NodeKind::add_sat: return Op::add_sat;
    case NodeKind::sub: return Op::sub;
    case NodeKind::sub_wrap: return Op::sub_wrap;
    case NodeKind::sub_sat: return Op::sub_sat;
    case NodeKind::mul: return Op::mul;
    case NodeKind::mul_wrap: return Op::mul_wrap;
    case NodeKind::mul_sat: return Op::mul_sat;
    case NodeKind::div: return Op::div;
    case NodeKind::rem: return Op::remainder;
    case NodeKind::shl: return Op::shl;
    case NodeKind::shl_sat: return Op::shl_sat;
    case NodeKind::shr: return Op::shr;
    case NodeKind::bit_and: return Op::bit_and;
    case NodeKind::bit_or: return Op::bit_or;
    case NodeKind::bit_xor: return Op::bit_xor;
    case NodeKind::equal: return Op::cmp_eq;
    case NodeKind::not_equal: return Op::cmp_ne;
    case NodeKind::less: return Op::cmp_lt;
    case NodeKind::less_equal: return Op::cmp_le;
    case NodeKind::greater: return Op::cmp_gt;
    case NodeKind::greater_equal: return Op::cmp_ge;
    case NodeKind::concat: return Op::concat;
    case NodeKind::merge_error_sets: return Op::merge_errors;
    default: bug("not a binary operator");
  }
}

bool isShift(Op op) { return op == Op::shl || op == Op::shl_sat || op == Op::shr; }

/// The amount of a shift, which Sema coerces itself. `shifted` is the value on its left.
Ref lowerShiftAmount(Context& cx, Node node, Op op, Ref shifted, Node amount) {
  const bool isTyped = op != Op::shl_sat && usesResultType(cx.tree, amount);
  return lower(cx, amount, Want::value(isTyped ? cx.emit(Op::shift_amount_type, node, shifted) : Ref()));
}

void refuseAddressOfLocal(Context& cx, Node operand) {
  if (cx.tree.kind(operand) != NodeKind::identifier) return;
  const Binding* local = cx.scopes.find(cx.symbols.identifier(cx.tree.mainToken(operand)));
  if (local == nullptr || !local->isRuntimeVariable || cx.scopes.distanceTo(*local) != 0) return;
  cx.errors
      .report(operand, fmt::format("returning address of expired local variable '{}'", local->symbol->name))
      .note(local->token, "declared runtime-known here")
      .raise();
}

}  // namespace

Ref lowerBinary(Context& cx, Node node) {
  const Op op = opOf(cx.tree.kind(node));
  const auto [left, right] = cx.tree.get<syntax::Binary>(node);
  if (op == Op::merge_errors)
    return cx.emit(op, node, zir::Binary{lowerType(cx, left), lowerType(cx, right)});
  if ((op == Op::cmp_eq || op == Op::cmp_ne) &&
      (cx.tree.kind(left) == NodeKind::string_literal || cx.tree.kind(right) == NodeKind::string_literal)) {
    cx.errors.fail(node,
                   fmt::format("cannot compare strings with {}", cx.tree.kind(cx.tree.mainToken(node))));
  }

  if (!isShift(op))
    return cx.emit(op, node, zir::Binary{lowerOperand(cx, left, node), lowerOperand(cx, right, node)});

  const Ref lhs = lower(cx, left);
  return cx.emit(op, node, lhs, lowerShiftAmount(cx, node, op, lhs, right));
}

Ref lowerShortCircuit(Context& cx, Node node, Op op) {
  const syntax::Binary operands = cx.tree.get<syntax::Binary>(node);
  const Want want = Want::value(Primitive::bool_type);
  const Ref lhs = lower(cx, operands.lhs, want);
  const Ref result = cx.open(op, node);
  return cx.close(
      result,
      zir::ShortCircuit{lhs, cx.body(operands.rhs, [&] { return lowerBranch(cx, operands.rhs, want); })});
}

Ref lowerNegation(Context& cx, Node node) {
  const Node operand = cx.tree.operand(node);
  const Ref value = lower(cx, operand);
  if (cx.tree.kind(operand) == NodeKind::number_literal && value == cx.symbols.integerConstant(0)) {
    cx.errors.report(operand, "integer literal '-0' is ambiguous")
        .note(operand, "use '0' for an integer zero")
        .note(operand, "use '-0.0' for a floating-point signed zero")
        .raise();
  }
  return cx.emit(Op::negate, node, value);
}

Ref lowerAddressOf(Context& cx, Node node, Want want) {
  const Node operand = cx.tree.operand(node);
  if (want.isReturned) refuseAddressOfLocal(cx, skipParentheses(cx.tree, operand));
  return lower(cx, operand, {.kind = Want::Kind::address, .type = want.type});
}

void lowerCompoundAssignment(Context& cx, Node node) {
  const auto [left, right, operation] = cx.tree.get<syntax::CompoundAssign>(node);
  const Op op = opOf(operation);
  const Ref place = lowerTarget(cx, left);
  const Ref lhs = cx.emit(Op::read, left, place);
  Ref rhs;
  if (isShift(op)) {
    rhs = lowerShiftAmount(cx, node, op, lhs, right);
  } else {
    const Ref type = op == Op::add || op == Op::sub ? cx.emit(Op::step_type, node, lhs)
                                                    : cx.emit(Op::place_type, node, place);
    rhs = cx.emit(Op::coerce, right, type, lower(cx, right, Want::value(type)));
  }
  cx.emit(Op::assign, node, place, cx.emit(op, node, lhs, rhs));
}

}  // namespace kzig::astgen
