// Calls of functions, methods and declaration literals.

#include "astgen/lowering.h"

namespace kzig::astgen {

bool isDeclLiteralCall(const syntax::Tree& tree, Node node) {
  return tree.kind(node) == NodeKind::call &&
         tree.kind(tree.get<syntax::Call>(node).callee) == NodeKind::enum_literal;
}

Ref lowerCall(Context& cx, Node node, Want want) {
  const auto [callee, argumentList] = cx.tree.get<syntax::Call>(node);
  Op op = Op::call;
  zir::Call call;
  if (cx.tree.kind(callee) == NodeKind::field_access) {
    op = Op::call_method;
    call.callee = lowerBase(cx, cx.tree.operand(callee), Access::place);
    call.name = cx.symbols.identifier(cx.tree.mainToken(callee) + 1).name;
  } else if (want.type && isDeclLiteralCall(cx.tree, node)) {
    op = Op::call_decl_literal;
    call.callee = want.type;
    call.name = cx.symbols.identifier(cx.tree.mainToken(callee)).name;
  } else {
    call.callee = lower(cx, callee);
  }

  const Ref result = cx.open(op, node);
  const std::span<const Node> nodes = cx.tree.list(argumentList);
  const std::span<Body> arguments = cx.makeList<Body>(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) arguments[i] = lowerBody(cx, nodes[i], Want::value(result));
  call.arguments = arguments;
  return cx.close(result, call);
}

}  // namespace kzig::astgen
