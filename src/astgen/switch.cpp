// `switch`.

#include <algorithm>

#include "astgen/lowering.h"

namespace kzig::astgen {

namespace {

bool isIdentifier(const syntax::Tree& tree, Node node, Token name) {
  return tree.kind(node) == NodeKind::identifier && tree.text(tree.mainToken(node)) == tree.text(name);
}

zir::TrivialBody classifyBody(const syntax::Tree& tree, Node body, syntax::Capture payload) {
  switch (tree.kind(body)) {
    case NodeKind::unreachable_literal: return zir::TrivialBody::unreachable;
    case NodeKind::comptime_expr:
      if (tree.kind(tree.operand(body)) == NodeKind::unreachable_literal)
        return zir::TrivialBody::comptime_unreachable;
      return zir::TrivialBody::none;
    case NodeKind::return_expr: {
      const Node operand = tree.operand(body);
      const bool isTrivial = operand == Node::none || (payload && isIdentifier(tree, operand, payload.name));
      return isTrivial ? zir::TrivialBody::returns_capture : zir::TrivialBody::none;
    }
    default:
      return loneUnreachable(tree, body) != Node::none ? zir::TrivialBody::enclosed_unreachable
                                                       : zir::TrivialBody::none;
  }
}

/// Checks the rules that span prongs, and says how the operand is needed.
Access checkProngs(Context& cx, std::span<const Node> prongs) {
  Access access = Access::value;
  Token elseKeyword = Token::none;
  Node underscore = Node::none;
  for (const Node node : prongs) {
    const auto prong = cx.tree.get<syntax::Prong>(node);
    if (cx.tree.capture(cx.tree.capturesAfter(node)).byPointer) access = Access::place;
    if (prong.items == syntax::NodeList::empty) {
      const Token keyword = cx.tree.mainToken(node) - 1;
      if (elseKeyword != Token::none) {
        cx.errors.report(keyword, "multiple else prongs in switch expression")
            .note(elseKeyword, "previous else prong here")
            .raise();
      }
      elseKeyword = keyword;
    }
    for (const Node item : cx.tree.list(prong.items)) {
      if (cx.tree.kind(item) == NodeKind::string_literal) cx.errors.fail(item, "cannot switch on strings");
      if (!isUnderscore(cx, item)) continue;
      if (underscore != Node::none) {
        cx.errors.report(item, "multiple '_' prongs in switch expression")
            .note(underscore, "previous '_' prong here")
            .raise();
      }
      if (prong.isInline) cx.errors.fail(item, "cannot inline '_' prong");
      underscore = item;
    }
  }
  return access;
}

/// Sema evaluates items at compile time, but Zig does not count `comptime` before one as redundant.
void lowerItems(Context& cx, std::span<const Node> nodes, Want want, zir::Prong& prong) {
  const std::span<zir::SwitchItem> items = cx.makeList<zir::SwitchItem>(nodes.size());
  size_t count = 0;
  for (const Node node : nodes) {
    if (isUnderscore(cx, node)) {
      prong.hasUnderscore = true;
    } else if (cx.tree.kind(node) == NodeKind::switch_range) {
      const auto [first, last] = cx.tree.get<syntax::Binary>(node);
      items[count++] = {lowerBody(cx, first, want), lowerBody(cx, last, want)};
    } else {
      items[count++] = {lowerBody(cx, node, want)};
    }
  }
  prong.items = items.first(count);
  prong.isElse = nodes.empty();
}

zir::Prong lowerProng(Context& cx, Node node, Ref switchInst, Want want) {
  const auto source = cx.tree.get<syntax::Prong>(node);
  const syntax::Capture payload = cx.tree.capture(cx.tree.capturesAfter(node), 0);
  const syntax::Capture tag = cx.tree.capture(cx.tree.capturesAfter(node), 1);
  zir::Prong prong{.node = node, .byPointer = payload.byPointer, .isInline = source.isInline};
  prong.trivialBody = classifyBody(cx.tree, source.body, payload);
  lowerItems(cx, cx.tree.list(source.items), Want::value(switchInst), prong);

  if (isNamedCapture(cx, payload)) {
    prong.payload = cx.emit(Op::placeholder, node);
  } else if (payload && !tag) {
    cx.errors.fail(payload.name, "discard of capture; omit it instead");
  }
  if (isNamedCapture(cx, tag)) {
    prong.tag = cx.emit(Op::placeholder, node);
  } else if (tag) {
    cx.errors.fail(tag.name, "discard of tag capture; omit it instead");
  }

  prong.body = cx.body(source.body, [&] {
    const Scopes::Block scope(cx.scopes);
    if (prong.payload)
      bindCapture(cx, node, {.role = Role::capture, .token = payload.name, .ref = prong.payload});
    if (prong.tag) bindCapture(cx, node, {.role = Role::tag_capture, .token = tag.name, .ref = prong.tag});
    const Ref result = lowerBranch(cx, source.body, want);
    scope.close();
    return result;
  });
  return prong;
}

}  // namespace

Ref lowerSwitch(Context& cx, Node node, Want want) {
  const auto source = cx.tree.get<syntax::Switch>(node);
  const std::span<const Node> nodes = cx.tree.list(source.prongs);
  const Access access = checkProngs(cx, nodes);
  const Ref operand = lower(cx, source.operand, Want::of(access));

  const Ref result = cx.open(Op::switch_, node);
  const Ref operandType = cx.tree.label(node) != Token::none ? cx.emit(Op::placeholder, node) : Ref();
  enterTarget(cx, {.kind = Exit::Kind::switch_,
                   .node = node,
                   .inst = result,
                   .want = want,
                   .continuation = operandType,
                   .operandAccess = access});
  const std::span<zir::Prong> prongs = cx.makeList<zir::Prong>(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) prongs[i] = lowerProng(cx, nodes[i], result, want);
  const Exit target = leaveTarget(cx, "switch");
  cx.close(result,
           zir::Switch{prongs, operand, want.typeOperand(), target.isContinued ? operandType : Ref()});

  const bool isVoid = !target.hasValue && std::ranges::all_of(prongs, [&](const zir::Prong& prong) {
    return cx.givesNothing(prong.body.result);
  });
  return isVoid && !want.type ? Primitive::void_value : result;
}

}  // namespace kzig::astgen
