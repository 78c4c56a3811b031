// Blocks and the statements in them.

#include <algorithm>

#include "astgen/lowering.h"

namespace kzig::astgen {

namespace {

std::span<const Node> statementsOf(const syntax::Tree& tree, Node block) {
  return tree.list(tree.get<syntax::Block>(block).statements);
}

/// True if control never gets past the statement.
bool lowerStatement(Context& cx, Node node) {
  switch (cx.tree.kind(node)) {
    case NodeKind::variable: lowerLocal(cx, node); return false;
    case NodeKind::defer_stmt:
    case NodeKind::errdefer_stmt: lowerDefer(cx, node); return false;
    default: {
      const Ref result = lower(cx, node);
      ignore(cx, result, node);
      return cx.diverges(result);
    }
  }
}

/// Whether the statement declares a local with the result of a call, which may be an error that is kept.
bool keepsResultOfCall(const syntax::Tree& tree, Node statement) {
  return tree.kind(statement) == NodeKind::variable &&
         tree.kind(tree.get<syntax::Variable>(statement).value) == NodeKind::call;
}

/// True if control never reaches the closing brace.
bool lowerStatements(Context& cx, Node block) {
  const Scopes::Block scope(cx.scopes);
  const size_t firstExit = cx.exits.size();
  Node diverted = Node::none;
  Ref trace;
  for (const Node statement : statementsOf(cx.tree, block)) {
    if (!trace && keepsResultOfCall(cx.tree, statement)) {
      trace = saveErrorTrace(cx, statement);
      if (trace) cx.exits.push_back({.kind = Exit::Kind::error_handler, .node = statement, .inst = trace});
    }
    if (diverted != Node::none) {
      cx.errors.report(statement, "unreachable code").note(diverted, "control flow is diverted here");
    }
    diverted = lowerStatement(cx, statement) ? statement : Node::none;
  }
  if (diverted == Node::none) runDefers(cx, firstExit);
  cx.exits.resize(firstExit);
  scope.close();
  return diverted != Node::none;
}

/// Whether the block holds a builtin whose effect ends at its closing brace.
bool changesSettings(const syntax::Tree& tree, Node block) {
  return std::ranges::any_of(statementsOf(tree, block), [&](Node statement) {
    return isCallOfBuiltin(tree, statement, "@setRuntimeSafety") ||
           isCallOfBuiltin(tree, statement, "@setFloatMode");
  });
}

}  // namespace

Ref lowerBlock(Context& cx, Node node, Want want) {
  const auto lowerContents = [&] {
    return lowerStatements(cx, node) ? Primitive::void_value : deliver(cx, Primitive::void_value, node, want);
  };
  if (cx.tree.label(node) == Token::none && !changesSettings(cx.tree, node)) return lowerContents();

  const Ref block = cx.open(Op::block, node);
  enterTarget(cx, {.kind = Exit::Kind::block, .node = node, .inst = block, .want = want});
  const Body body = cx.body(node, lowerContents);
  leaveTarget(cx, "block");
  return cx.close(block, zir::Block{body, want.typeOperand()});
}

Ref lowerBranch(Context& cx, Node node, Want want) {
  if (cx.tree.kind(node) == NodeKind::block && !statementsOf(cx.tree, node).empty()) {
    cx.here.hintSite = skipParentheses(cx.tree, statementsOf(cx.tree, node).front());
  }
  return lower(cx, node, want);
}

Node loneUnreachable(const syntax::Tree& tree, Node node) {
  node = skipParentheses(tree, node);
  while (tree.kind(node) == NodeKind::block && tree.label(node) == Token::none &&
         statementsOf(tree, node).size() == 1) {
    node = skipParentheses(tree, statementsOf(tree, node).front());
  }
  return tree.kind(node) == NodeKind::unreachable_literal ? node : Node::none;
}

void ignore(Context& cx, Ref result, Node node) {
  if (!cx.givesNothing(result)) cx.emit(Op::ignore, node, result);
}

}  // namespace kzig::astgen
