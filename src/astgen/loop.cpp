// `while` and `for`. ops.def shows the instructions that they become.

#include <algorithm>

#include "astgen/lowering.h"

namespace kzig::astgen {

namespace {

bool isInlineLoop(Context& cx, Node node) {
  const Token keyword = cx.tree.modifier(node, TokenKind::kw_inline);
  if (keyword != Token::none && cx.here.isComptime)
    cx.errors.fail(keyword, "redundant inline keyword in comptime scope");
  return keyword != Token::none;
}

/// Lowers code that `continue` skips the rest of. The loop is the innermost exit.
void lowerPass(Context& cx, Node code, bool mayContinue) {
  const auto lowerCode = [&] {
    ignore(cx, lowerBranch(cx, code), code);
    return Primitive::void_value;
  };
  if (!mayContinue) {
    lowerCode();
    return;
  }
  const Ref block = cx.open(Op::block, code);
  cx.exits.back().continuation = block;
  cx.close(block, zir::Block{cx.body(code, lowerCode), Primitive::unknown_type});
}

/// One test of a `while`, with the pass that follows it or the end of the loop. True if a value leaves the
/// loop.
bool lowerWhileRound(Context& cx, const Exit& target) {
  const Node node = target.node;
  const auto loop = cx.tree.get<syntax::While>(node);
  const Test test = lowerTest(cx, node, loop.condition, loop.capture, loop.otherwise.capture);
  enterTarget(cx, target);

  const Ref branch = cx.open(Op::if_, node);
  const Body pass = cx.body(loop.body, [&] {
    const Scopes::Block scope(cx.scopes);
    bindPayload(cx, test);
    lowerPass(cx, loop.body, loop.jumps.hasContinue);
    if (loop.continuation != Node::none) lowerPass(cx, loop.continuation, loop.jumps.hasContinue);
    scope.close();
    return Primitive::void_value;
  });

  cx.exits.back().isInElse = true;
  const Node otherwise = loop.otherwise.body != Node::none ? loop.otherwise.body : node;
  Ref rest;
  const Body end = cx.body(otherwise, [&] {
    rest = lowerElse(cx, test, loop.otherwise.body, target.want);
    return cx.diverges(rest) ? rest : cx.emit(Op::break_, otherwise, zir::Break{target.inst, rest});
  });
  cx.close(branch, zir::If{test.holds, Primitive::unknown_type, pass, end, target.isInline});
  return leaveTarget(cx, "while loop").hasValue || !cx.givesNothing(rest);
}

zir::ForInput lowerForInput(Context& cx, Node input, syntax::Capture capture) {
  const bool isNamed = isNamedCapture(cx, capture);
  if (cx.tree.kind(input) != NodeKind::for_range)
    return {.value = lower(cx, input), .byPointer = capture.byPointer};

  if (capture.byPointer) cx.errors.fail(capture.name, "cannot capture reference to range");
  const auto [start, end] = cx.tree.get<syntax::Binary>(input);
  if (end == Node::none && !isNamed) cx.errors.report(capture.name, "discard of unbounded counter");
  const Want bound = Want::value(Primitive::usize_type);
  return {.value = lower(cx, start, bound),
          .end = end == Node::none ? Ref() : lower(cx, end, bound),
          .isRange = true};
}

std::span<zir::ForInput> lowerForInputs(Context& cx, Node node, const syntax::For& loop) {
  const std::span<const Node> nodes = cx.tree.list(loop.inputs);
  const std::span<zir::ForInput> inputs = cx.makeList<zir::ForInput>(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i)
    inputs[i] = lowerForInput(cx, nodes[i], cx.tree.capture(loop.capture, i));
  if (std::ranges::all_of(inputs, [](const zir::ForInput& input) { return input.isRange && !input.end; })) {
    cx.errors.fail(node, "unbounded for loop");
  }
  return inputs;
}

void lowerForPasses(Context& cx, Node node, const syntax::For& loop, std::span<zir::ForInput> inputs) {
  const Ref passes = cx.open(Op::for_, node);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (isNamedCapture(cx, cx.tree.capture(loop.capture, i)))
      inputs[i].capture = cx.emit(Op::placeholder, node);
  }
  const Body body = cx.body(loop.body, [&] {
    const Scopes::Block scope(cx.scopes);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!inputs[i].capture) continue;
      bindCapture(
          cx, node,
          {.role = Role::capture, .token = cx.tree.capture(loop.capture, i).name, .ref = inputs[i].capture});
    }
    lowerPass(cx, loop.body, loop.jumps.hasContinue);
    scope.close();
    return Primitive::void_value;
  });
  cx.close(passes, zir::For{inputs, body, cx.exits.back().isInline});
}

}  // namespace

Ref lowerWhile(Context& cx, Node node, Want want) {
  const bool isInline = isInlineLoop(cx, node);
  const Ref block = cx.open(Op::block, node);
  bool hasValue = false;
  const Body whole = cx.body(node, [&] {
    const Ref loop = cx.open(Op::loop, node);
    const Body round = cx.body(node, [&] {
      hasValue = lowerWhileRound(
          cx, {.kind = Exit::Kind::loop, .node = node, .inst = block, .want = want, .isInline = isInline});
      return Primitive::void_value;
    });
    return cx.close(loop, zir::Loop{round, isInline});
  });
  cx.close(block, zir::Block{whole, want.typeOperand()});
  return hasValue || want.type ? block : Primitive::void_value;
}

Ref lowerFor(Context& cx, Node node, Want want) {
  const auto loop = cx.tree.get<syntax::For>(node);
  const bool isInline = isInlineLoop(cx, node);
  const std::span<zir::ForInput> inputs = lowerForInputs(cx, node, loop);

  const bool needsBlock = loop.jumps.hasBreak || loop.otherwise.body != Node::none;
  const Ref block = needsBlock ? cx.open(Op::block, node) : Ref();
  enterTarget(cx,
              {.kind = Exit::Kind::loop, .node = node, .inst = block, .want = want, .isInline = isInline});
  const Body whole = cx.body(loop.otherwise.body != Node::none ? loop.otherwise.body : node, [&] {
    lowerForPasses(cx, node, loop, inputs);
    cx.exits.back().isInElse = true;
    return lowerElse(cx, {.node = node, .errorName = Token::none}, loop.otherwise.body, want);
  });
  leaveTarget(cx, "for loop");
  return needsBlock ? cx.close(block, zir::Block{whole, want.typeOperand()}) : whole.result;
}

}  // namespace kzig::astgen
