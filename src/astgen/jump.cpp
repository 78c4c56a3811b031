// `break`, `continue`, `return` and `try`, and the deferred code that runs on the way out.

#include <algorithm>

#include "astgen/lowering.h"
#include "support/format.h"

namespace kzig::astgen {

namespace {

std::span<Exit> exitsFrom(Context& cx, size_t first) { return std::span(cx.exits).subspan(first); }

/// Runs deferred code, innermost first, for a `return`.
void unwindFunction(Context& cx, Node node, bool withError) {
  for (size_t at = cx.exits.size(); at-- > cx.here.firstExit;) {
    const Exit& exit = cx.exits[at];
    if (exit.kind == Exit::Kind::defer || (withError && exit.kind == Exit::Kind::errdefer)) {
      cx.emit(Op::run_defer, node, exit.inst);
    }
  }
}

/// Leaves the exits from `first` on, innermost first, for a jump that carries `value`.
void unwindTo(Context& cx, size_t first, Node node, Ref value) {
  for (size_t at = cx.exits.size(); at-- > first;) {
    const Exit& exit = cx.exits[at];
    const Node site = node == Node::none ? exit.node : node;
    if (exit.kind == Exit::Kind::defer) cx.emit(Op::run_defer, site, exit.inst);
    if (exit.kind == Exit::Kind::error_handler) cx.emit(Op::restore_error_trace, site, exit.inst, value);
  }
}

/// The index in `exits` of what a `break` or `continue` refers to.
size_t findTarget(Context& cx, Node node, Token label) {
  const bool isBreak = cx.tree.kind(node) == NodeKind::break_expr;
  const Symbol* name = label == Token::none ? nullptr : &cx.symbols.identifier(label);
  for (size_t at = cx.exits.size(); at-- > cx.here.firstExit;) {
    Exit& exit = cx.exits[at];
    if (exit.kind == Exit::Kind::deferred_code) {
      cx.errors.report(node, fmt::format("cannot {} out of defer expression", isBreak ? "break" : "continue"))
          .note(exit.node, "defer expression here")
          .raise();
    }
    if (name != nullptr ? exit.label.symbol == name : exit.kind == Exit::Kind::loop && !exit.isInElse) {
      exit.isLabelUsed |= name != nullptr;
      return at;
    }
  }
  if (name != nullptr) cx.errors.fail(label, fmt::format("label not found: '{}'", name->name));
  cx.errors.fail(node, fmt::format("{} expression outside loop", isBreak ? "break" : "continue"));
}

void checkMayReturn(Context& cx, Node node, const char* inDeferMessage) {
  if (!cx.here.inFunction) {
    cx.errors.fail(node, fmt::format("'{}' outside function scope", cx.tree.kind(cx.tree.mainToken(node))));
  }
  if (cx.here.deferNode != Node::none) {
    cx.errors.report(node, inDeferMessage).note(cx.here.deferNode, "defer expression here").raise();
  }
}

/// Runs the deferred code that returning `value` calls for.
void unwindForResult(Context& cx, Node node, Ref value) {
  const bool hasErrdefer = std::ranges::any_of(
      exitsFrom(cx, cx.here.firstExit), [](const Exit& exit) { return exit.kind == Exit::Kind::errdefer; });
  if (!hasErrdefer || value.isConstant()) {
    unwindFunction(cx, node,
                   hasErrdefer && cx.file.constants[value.index()].kind == zir::Constant::Kind::error);
    return;
  }
  const auto unwinding = [&](bool withError) {
    return cx.body(node, [&] {
      unwindFunction(cx, node, withError);
      return Primitive::void_value;
    });
  };
  const Ref succeeds = cx.emit(Op::returns_non_error, node, value);
  const Ref branch = cx.open(Op::if_, node);
  cx.close(branch, zir::If{succeeds, Primitive::unknown_type, unwinding(false), unwinding(true)});
}

}  // namespace

void enterTarget(Context& cx, Exit target) {
  if (const Token label = cx.tree.label(target.node); label != Token::none) {
    target.label = {&cx.symbols.identifier(label), label};
    for (const Exit& outer : exitsFrom(cx, cx.here.firstExit)) {
      if (outer.label.symbol != target.label.symbol) continue;
      cx.errors.report(label, fmt::format("redefinition of label '{}'", target.label.symbol->name))
          .note(outer.label.token, "previous definition here")
          .raise();
    }
  }
  cx.exits.push_back(target);
}

Exit leaveTarget(Context& cx, std::string_view what) {
  const Exit target = cx.exits.back();
  cx.exits.pop_back();
  if (target.label.symbol != nullptr && !target.isLabelUsed) {
    cx.errors.report(target.label.token, fmt::format("unused {} label", what));
  }
  return target;
}

void lowerDefer(Context& cx, Node node) {
  const Node code = cx.tree.operand(node);
  const Override inside(cx.here.deferNode, node);
  const Ref deferred = cx.open(Op::defer, node);
  cx.exits.push_back({.kind = Exit::Kind::deferred_code, .node = node, .inst = deferred});
  const Body body = cx.body(code, [&] {
    ignore(cx, lower(cx, code), code);
    return Primitive::void_value;
  });
  cx.close(deferred, zir::Nested{body});
  cx.exits.back().kind =
      cx.tree.kind(node) == NodeKind::defer_stmt ? Exit::Kind::defer : Exit::Kind::errdefer;
}

void runDefers(Context& cx, size_t first) { unwindTo(cx, first, Node::none, Ref()); }

Ref lowerBreak(Context& cx, Node node) {
  const auto [label, operand] = cx.tree.get<syntax::Jump>(node);
  const size_t index = findTarget(cx, node, label);
  const Want want = cx.exits[index].want;
  const Ref value = operand == Node::none ? deliver(cx, Primitive::void_value, node, want)
                                          : lowerOperand(cx, operand, node, want);
  cx.exits[index].hasValue |= !cx.givesNothing(value);
  unwindTo(cx, index, node, value);
  return cx.emit(Op::break_, node, zir::Break{cx.exits[index].inst, value});
}

Ref lowerContinue(Context& cx, Node node) {
  const auto [label, operand] = cx.tree.get<syntax::Jump>(node);
  if (label == Token::none && operand != Node::none)
    cx.errors.fail(node, "cannot continue with operand without label");
  const size_t index = findTarget(cx, node, label);
  cx.exits[index].isContinued = true;
  const Exit target = cx.exits[index];
  if (target.kind == Exit::Kind::block || target.isInElse) {
    cx.errors.fail(node, "continue outside of loop or labeled switch expression");
  }

  if (target.kind == Exit::Kind::loop) {
    if (operand != Node::none) cx.errors.fail(node, "cannot continue loop with operand");
    unwindTo(cx, index, node, Ref());
    return cx.emit(Op::break_, node, zir::Break{target.continuation, Primitive::void_value, target.isInline});
  }
  if (operand == Node::none) cx.errors.fail(node, "cannot continue switch without operand");
  Want want = Want::of(target.operandAccess);
  want.type = target.continuation;
  const Ref value = lowerOperand(cx, operand, node, want);
  unwindTo(cx, index, node, Ref());
  return cx.emit(Op::switch_continue, node, zir::Break{target.inst, value});
}

Ref lowerReturn(Context& cx, Node node) {
  checkMayReturn(cx, node, "cannot return from defer expression");
  Ref value = Primitive::void_value;
  if (const Node operand = cx.tree.operand(node); operand != Node::none) {
    const Want want{.isReturned = true,
                    .type = usesResultType(cx.tree, operand) ? cx.emit(Op::return_type, node) : Ref()};
    value = lowerNamed(cx, operand, want, {.source = zir::NameSource::function});
    checkReachable(cx, value, operand, node);
  }
  unwindForResult(cx, node, value);
  return cx.emit(Op::return_, node, value);
}

Ref lowerTry(Context& cx, Node node, Want want) {
  checkMayReturn(cx, node, "'try' not allowed inside defer expression");
  const Node operand = cx.tree.operand(node);
  const bool passesType = want.kind == Want::Kind::value && isDeclLiteralCall(cx.tree, operand);
  const Ref base =
      passesType ? lower(cx, operand, Want::value(want.type)) : lowerBase(cx, operand, want.access());
  checkReachable(cx, base, operand, node);

  const Ref result = cx.open(Op::try_, node);
  const Body onError = cx.body(node, [&] {
    unwindFunction(cx, node, true);
    return cx.emit(Op::return_, node, result);
  });
  return cx.close(result, zir::Try{base, onError, want.access()});
}

}  // namespace kzig::astgen
