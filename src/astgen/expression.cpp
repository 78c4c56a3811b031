// Sends each kind of expression to its topic, and adapts the result to what its user wants.

#include "astgen/lowering.h"
#include "support/bug.h"
#include "support/stack.h"

namespace kzig::astgen {

namespace {

enum class Form : uint8_t {
  /// It may denote a place.
  path,
  /// Its result is that of an expression inside it.
  branching,
  /// It computes a value.
  plain,
};

/// Whether the node is an identifier such as `null` or `u8`, which is a literal and not a name.
bool isPrimitive(Context& cx, Node node) {
  if (cx.tree.kind(node) != NodeKind::identifier) return false;
  const Token token = cx.tree.mainToken(node);
  return !cx.symbols.isQuoted(token) && cx.symbols.identifier(token).primitive;
}

Form formOf(const syntax::Tree& tree, Node node) {
  switch (tree.kind(node)) {
    case NodeKind::identifier:
    case NodeKind::field_access:
    case NodeKind::index:
    case NodeKind::deref:
    case NodeKind::unwrap_optional:
    case NodeKind::try_expr: return Form::path;
    case NodeKind::builtin_call: return isCallOfBuiltin(tree, node, "@field") ? Form::path : Form::plain;
    case NodeKind::block:
    case NodeKind::if_expr:
    case NodeKind::while_expr:
    case NodeKind::for_expr:
    case NodeKind::switch_expr:
    case NodeKind::orelse_expr:
    case NodeKind::catch_expr:
    case NodeKind::comptime_expr:
    case NodeKind::nosuspend_expr: return Form::branching;
    default: return Form::plain;
  }
}

Ref lowerNosuspend(Context& cx, Node node, Want want) {
  if (cx.here.nosuspendNode != Node::none) {
    cx.errors.report(node, "redundant nosuspend block")
        .note(cx.here.nosuspendNode, "other nosuspend block here");
  }
  const Override inside(cx.here.nosuspendNode, node);
  return lower(cx, cx.tree.operand(node), want);
}

/// The syntax that is left of async functions. Its operand is lowered only to be checked.
Ref lowerAsync(Context& cx, Node node) {
  const bool suspends = cx.tree.kind(node) == NodeKind::suspend_expr;
  if (suspends && cx.here.nosuspendNode != Node::none) {
    cx.errors.report(node, "suspend inside nosuspend block")
        .note(cx.here.nosuspendNode, "nosuspend block here")
        .raise();
  }
  if (suspends && cx.here.suspendNode != Node::none) {
    cx.errors.report(node, "cannot suspend inside suspend block")
        .note(cx.here.suspendNode, "other suspend block here")
        .raise();
  }
  const Name keyword = cx.symbols.intern(cx.tree.text(cx.tree.mainToken(node))).name;
  const Ref result = cx.emit(Op::unsupported, node, zir::Named{keyword});
  const Override inside(cx.here.suspendNode, suspends ? node : cx.here.suspendNode);
  if (cx.tree.kind(node) != NodeKind::anyframe_literal) {
    lower(cx, cx.tree.operand(node),
          Want::of(cx.tree.kind(node) == NodeKind::resume_expr ? Access::place : Access::value));
  }
  return result;
}

Ref lowerBranching(Context& cx, Node node, Want want) {
  switch (cx.tree.kind(node)) {
    case NodeKind::block: return lowerBlock(cx, node, want);
    case NodeKind::if_expr: return lowerIf(cx, node, want);
    case NodeKind::while_expr: return lowerWhile(cx, node, want);
    case NodeKind::for_expr: return lowerFor(cx, node, want);
    case NodeKind::switch_expr: return lowerSwitch(cx, node, want);
    case NodeKind::nosuspend_expr: return lowerNosuspend(cx, node, want);
    case NodeKind::comptime_expr:
      if (cx.here.isComptime) {
        cx.errors.report(cx.tree.mainToken(node), "redundant comptime keyword in already comptime scope");
      }
      if (want.kind != Want::Kind::destructure) return lowerAtComptime(cx, cx.tree.operand(node), want);
      // The stores to the targets are not part of the expression.
      return deliver(cx, lowerAtComptime(cx, cx.tree.operand(node), {}), node, want);
    default: return lowerFallback(cx, node, want);
  }
}

Ref lowerPlain(Context& cx, Node node, Want want) {
  const Token token = cx.tree.mainToken(node);
  const auto unary = [&](Op op) { return cx.emit(op, node, lower(cx, cx.tree.operand(node))); };
  switch (cx.tree.kind(node)) {
    case NodeKind::number_literal: return lowerNumber(cx, node);
    case NodeKind::char_literal: return lowerCharacter(cx, node);
    case NodeKind::string_literal: return cx.symbols.stringConstant(cx.symbols.string(token));
    case NodeKind::multiline_string: return lowerMultilineString(cx, node);
    case NodeKind::enum_literal: return lowerEnumLiteral(cx, node, want);
    case NodeKind::error_value: return cx.symbols.errorConstant(cx.symbols.identifier(token + 2));
    case NodeKind::struct_init:
    case NodeKind::array_init: return lowerInit(cx, node, want);

    case NodeKind::bool_not: return unary(Op::bool_not);
    case NodeKind::bit_not: return unary(Op::bit_not);
    case NodeKind::negate_wrap: return unary(Op::negate_wrap);
    case NodeKind::negate: return lowerNegation(cx, node);
    case NodeKind::address_of: return lowerAddressOf(cx, node, want);
    case NodeKind::bool_and: return lowerShortCircuit(cx, node, Op::bool_and);
    case NodeKind::bool_or: return lowerShortCircuit(cx, node, Op::bool_or);
    case NodeKind::slice: return lowerSlice(cx, node);
    case NodeKind::call: return lowerCall(cx, node, want);
    case NodeKind::builtin_call: return lowerBuiltin(cx, node, want);
    case NodeKind::asm_expr: return lowerAsm(cx, node);

    case NodeKind::assign: lowerAssignment(cx, node); return Primitive::void_value;
    case NodeKind::compound_assign: lowerCompoundAssignment(cx, node); return Primitive::void_value;
    case NodeKind::destructure: lowerDestructure(cx, node); return Primitive::void_value;

    case NodeKind::identifier: return lowerIdentifier(cx, node, Access::value);
    case NodeKind::unreachable_literal: return cx.emit(Op::unreachable, node);
    case NodeKind::break_expr: return lowerBreak(cx, node);
    case NodeKind::continue_expr: return lowerContinue(cx, node);
    case NodeKind::return_expr: return lowerReturn(cx, node);

    case NodeKind::optional_type: return lowerOptionalType(cx, node);
    case NodeKind::pointer_type: return lowerPointerType(cx, node);
    case NodeKind::array_type: return lowerArrayType(cx, node);
    case NodeKind::error_union: return lowerErrorUnionType(cx, node);
    case NodeKind::error_set: return lowerErrorSetType(cx, node);
    case NodeKind::fn_type: return lowerFunctionType(cx, node);
    case NodeKind::container: return lowerContainer(cx, node);

    case NodeKind::suspend_expr:
    case NodeKind::resume_expr:
    case NodeKind::anyframe_literal:
    case NodeKind::anyframe_type: return lowerAsync(cx, node);
    default: return lowerBinary(cx, node);
  }
}

/// The value that `&node` points to, given the pointer's result type.
Ref lowerPointee(Context& cx, Node node, Ref pointerType) {
  if (isAnonymousInit(cx.tree, node))
    return lowerInitTo(cx, node, pointerType, zir::InitMode::behind_pointer);
  const Ref type = cx.emit(Op::pointee_type, node, pointerType);
  const Ref value = lowerPlain(cx, node, Want::value(type));
  return cx.diverges(value) ? value : cx.emit(Op::coerce_pointee, node, pointerType, value);
}

}  // namespace

Ref lower(Context& cx, Node node, Want want) {
  if (stackIsLow()) cx.errors.fail(node, "expression is nested too deeply");
  node = skipParentheses(cx.tree, node);
  switch (isPrimitive(cx, node) ? Form::plain : formOf(cx.tree, node)) {
    case Form::path: return deliver(cx, lowerPath(cx, node, want), node, want);
    case Form::branching:
      if (want.kind == Want::Kind::place) {
        return cx.emit(Op::deref, node, lowerBranching(cx, node, {Want::Kind::address}));
      }
      return lowerBranching(cx, node, want.kind == Want::Kind::any ? Want() : want);
    case Form::plain: {
      const bool isTypedPointee = want.kind == Want::Kind::address && want.type;
      return deliver(cx, isTypedPointee ? lowerPointee(cx, node, want.type) : lowerPlain(cx, node, want),
                     node, want);
    }
  }
  bug("unknown form of expression");
}

Ref deliver(Context& cx, Ref result, Node node, Want want) {
  if (want.kind == Want::Kind::destructure && !cx.diverges(result) && !isAnonymousInit(cx.tree, node)) {
    return destructureValue(cx, result, node, *want.destructuring);
  }
  if (want.kind != Want::Kind::address && want.kind != Want::Kind::discard) return result;
  if (cx.diverges(result)) return result;
  if (want.kind == Want::Kind::address) return cx.emit(Op::address, node, result);
  if (result != Primitive::void_value) cx.emit(Op::discard, node, result);
  return Primitive::void_value;
}

void checkReachable(Context& cx, Ref operand, Node node, Node user) {
  if (cx.diverges(operand))
    cx.errors.report(user, "unreachable code").note(node, "control flow is diverted here");
}

Ref lowerOperand(Context& cx, Node node, Node user, Want want) {
  const Ref operand = lower(cx, node, want);
  checkReachable(cx, operand, node, user);
  return operand;
}

Ref lowerNamed(Context& cx, Node node, Want want, zir::TypeName name) {
  if (cx.tree.kind(node) == NodeKind::container) return lowerContainer(cx, node, name);
  if (cx.tree.kind(node) == NodeKind::builtin_call) return lowerBuiltin(cx, node, want, name);
  return lower(cx, node, want);
}

Body lowerBody(Context& cx, Node node, Want want) {
  return cx.body(node, [&] { return lower(cx, node, want); });
}

Body lowerComptimeBody(Context& cx, Node node, Ref type) {
  if (node == Node::none) return {};
  const Override atComptime(cx.here.isComptime, true);
  return lowerBody(cx, node, Want::value(type));
}

Ref lowerAtComptime(Context& cx, Node node, Want want) {
  if (cx.here.isComptime) return lower(cx, node, want);
  // Even a value that is dropped must be comptime-known.
  if (want.kind == Want::Kind::discard) return deliver(cx, lowerAtComptime(cx, node, {}), node, want);
  const Override atComptime(cx.here.isComptime, true);
  const Ref block = cx.open(Op::comptime_, node);
  return cx.close(block, zir::Block{lowerBody(cx, node, want), want.typeOperand()});
}

bool usesResultType(const syntax::Tree& tree, Node node) {
  node = skipParentheses(tree, node);
  switch (tree.kind(node)) {
    case NodeKind::enum_literal:
    case NodeKind::builtin_call:
    case NodeKind::address_of: return true;
    case NodeKind::call: return isDeclLiteralCall(tree, node);
    case NodeKind::try_expr: return isDeclLiteralCall(tree, tree.operand(node));
    default: return isAnonymousInit(tree, node) || formOf(tree, node) == Form::branching;
  }
}

Node skipParentheses(const syntax::Tree& tree, Node node) {
  while (tree.kind(node) == NodeKind::grouped) node = tree.operand(node);
  return node;
}

bool isUnderscore(const Context& cx, Node node) {
  return cx.tree.kind(node) == NodeKind::identifier && cx.symbols.isUnderscore(cx.tree.mainToken(node));
}

}  // namespace kzig::astgen
