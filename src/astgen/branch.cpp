// `if`, `orelse` and `catch`, and the tests and captures that loops share with them.

#include "astgen/lowering.h"

namespace kzig::astgen {

Ref saveErrorTrace(Context& cx, Node node) {
  return cx.here.inFunction && !cx.here.isComptime ? cx.emit(Op::save_error_trace, node) : Ref();
}

bool isNamedCapture(Context& cx, syntax::Capture capture) {
  if (!capture) return false;
  if (!cx.symbols.isUnderscore(capture.name)) return true;
  if (capture.byPointer) cx.errors.fail(capture.name - 1, "pointer modifier invalid on discard");
  return false;
}

void bindCapture(Context& cx, Node node, const Binding& capture) {
  cx.emit(Op::bind, node, zir::NamedValue{cx.scopes.declareLocal(capture), capture.ref});
}

Test lowerTest(Context& cx, Node node, Node condition, Token captures, Token errorName) {
  Test test{.node = node, .payload = cx.tree.capture(captures), .errorName = errorName};
  const bool testsError = errorName != Token::none;
  if (!testsError && !test.payload) {
    test.holds = lower(cx, condition, Want::value(Primitive::bool_type));
    return test;
  }
  if (testsError) test.trace = saveErrorTrace(cx, node);
  test.subject = lowerBase(cx, condition, test.payload.byPointer ? Access::place : Access::value);
  test.holds = cx.emit(testsError ? Op::is_non_error : Op::is_non_null, node, test.subject);
  return test;
}

void bindPayload(Context& cx, const Test& test) {
  const bool testsError = test.errorName != Token::none;
  if (testsError && !test.payload) cx.emit(Op::ignore_payload, test.node, test.subject);
  if (!isNamedCapture(cx, test.payload)) return;

  const Access access = test.payload.byPointer ? Access::place : Access::value;
  Ref value = cx.emit(testsError ? Op::error_payload : Op::optional_payload, test.node,
                      zir::Unwrap{test.subject, access, false});
  if (test.payload.byPointer) value = cx.emit(Op::address, test.node, value);
  bindCapture(cx, test.node, {.role = Role::capture, .token = test.payload.name, .ref = value});
}

Ref lowerElse(Context& cx, const Test& test, Node body, Want want) {
  if (body == Node::none) return deliver(cx, Primitive::void_value, test.node, want);

  const Scopes::Block scope(cx.scopes);
  if (isNamedCapture(cx, {test.errorName})) {
    bindCapture(cx, test.node,
                {.role = Role::capture,
                 .mayBeDiscarded = cx.tree.kind(body) == NodeKind::switch_expr,
                 .token = test.errorName,
                 .ref = cx.emit(Op::error_code, test.node, test.subject)});
  }
  if (test.trace)
    cx.exits.push_back({.kind = Exit::Kind::error_handler, .node = test.node, .inst = test.trace});
  const Ref result = lowerBranch(cx, body, want);
  if (test.trace) {
    cx.exits.pop_back();
    if (!cx.diverges(result)) cx.emit(Op::restore_error_trace, test.node, test.trace, result);
  }
  scope.close();
  return result;
}

Ref lowerIf(Context& cx, Node node, Want want) {
  const auto branches = cx.tree.get<syntax::If>(node);
  const Test test = lowerTest(cx, node, branches.condition, branches.capture, branches.otherwise.capture);
  const Ref result = cx.open(Op::if_, node);

  zir::If shape{test.holds, want.typeOperand()};
  shape.thenBody = cx.body(branches.body, [&] {
    const Scopes::Block scope(cx.scopes);
    bindPayload(cx, test);
    const Ref value = lowerBranch(cx, branches.body, want);
    scope.close();
    return value;
  });
  const Node otherwise = branches.otherwise.body;
  if (otherwise != Node::none || want.kind == Want::Kind::address) {
    shape.elseBody = cx.body(otherwise != Node::none ? otherwise : node,
                             [&] { return lowerElse(cx, test, otherwise, want); });
  }
  cx.close(result, shape);

  const bool isVoid =
      cx.givesNothing(shape.thenBody.result) && (!shape.elseBody || cx.givesNothing(shape.elseBody.result));
  return isVoid && !want.type ? Primitive::void_value : result;
}

Ref lowerFallback(Context& cx, Node node, Want want) {
  const syntax::Binary operands = cx.tree.get<syntax::Binary>(node);
  const bool isCatch = cx.tree.kind(node) == NodeKind::catch_expr;
  Test test{.node = node, .errorName = isCatch ? cx.tree.capturesAfter(node) : Token::none};
  if (test.errorName != Token::none && cx.symbols.isUnderscore(test.errorName)) {
    cx.errors.fail(test.errorName, "discard of error capture; omit it instead");
  }

  if (isCatch) test.trace = saveErrorTrace(cx, node);
  test.subject = lowerBase(cx, operands.lhs, want.access());
  checkReachable(cx, test.subject, operands.lhs, operands.rhs);
  test.holds = cx.emit(isCatch ? Op::is_non_error : Op::is_non_null, node, test.subject);

  const Ref result = cx.open(Op::if_, node);
  const Body present = cx.body(operands.lhs, [&] {
    const zir::Unwrap unwrap{test.subject, want.access(), false};
    return deliver(cx, cx.emit(isCatch ? Op::error_payload : Op::optional_payload, node, unwrap), node, want);
  });
  const Body absent = cx.body(operands.rhs, [&] {
    const Node lone =
        isCatch && test.errorName == Token::none ? loneUnreachable(cx.tree, operands.rhs) : Node::none;
    return lone != Node::none ? cx.emit(Op::unexpected_error, lone, test.subject)
                              : lowerElse(cx, test, operands.rhs, want);
  });
  return cx.close(result, zir::If{test.holds, want.typeOperand(), present, absent});
}

}  // namespace kzig::astgen
