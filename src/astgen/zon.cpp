// ZON: a file that is one literal, written in a subset of Zig's expressions. Sema reads it from the tree, so
// its scalars are lowered here only to find malformed ones.

#include "astgen/lowering.h"
#include "support/format.h"
#include "support/stack.h"

namespace kzig::astgen {

namespace {

bool isWord(const syntax::Tree& tree, Node node, std::string_view word) {
  return tree.kind(node) == NodeKind::identifier && tree.text(tree.mainToken(node)) == word;
}

void checkLiteral(Context& cx, Node node);

void checkIdentifier(Context& cx, Node node) {
  for (const std::string_view word : {"true", "false", "null", "inf", "nan"}) {
    if (isWord(cx.tree, node, word)) return;
  }
  cx.errors.report(node, "invalid expression")
      .note(node, "ZON allows identifiers 'true', 'false', 'null', 'inf', and 'nan'")
      .note(node, "precede identifier with '.' for an enum literal");
}

void checkInit(Context& cx, Node node) {
  const auto [type, items] = cx.tree.get<syntax::Init>(node);
  if (type != Node::none) {
    cx.errors.report(type, "types are not available in ZON").note(type, "replace the type with '.'");
    return;
  }
  if (cx.tree.kind(node) == NodeKind::struct_init) checkedFieldNames(cx, node);
  for (const Node item : cx.tree.list(items)) {
    checkLiteral(cx, cx.tree.kind(item) == NodeKind::field_init ? cx.tree.operand(item) : item);
  }
}

void checkLiteral(Context& cx, Node node) {
  if (stackIsLow()) cx.errors.fail(node, "expression is nested too deeply");
  switch (cx.tree.kind(node)) {
    case NodeKind::number_literal:
    case NodeKind::char_literal:
    case NodeKind::string_literal:
    case NodeKind::multiline_string:
    case NodeKind::enum_literal: lower(cx, node); break;
    case NodeKind::identifier: checkIdentifier(cx, node); break;
    case NodeKind::struct_init:
    case NodeKind::array_init: checkInit(cx, node); break;
    case NodeKind::negate: {
      const Node operand = cx.tree.operand(node);
      if (cx.tree.kind(operand) == NodeKind::number_literal) {
        lower(cx, node);
      } else if (!isWord(cx.tree, operand, "inf")) {
        cx.errors.report(cx.tree.mainToken(node), "expected number or 'inf' after '-'");
      }
      break;
    }
    case NodeKind::address_of:
      cx.errors.report(cx.tree.mainToken(node), "pointers are not available in ZON");
      break;
    case NodeKind::grouped:
      cx.errors.report(cx.tree.mainToken(node), "expression grouping is not allowed in ZON")
          .note(cx.tree.mainToken(node), "these parentheses are always redundant");
      break;
    case NodeKind::builtin_call:
      cx.errors.report(node, "builtin function calls are not allowed in ZON");
      break;
    case NodeKind::error_value: cx.errors.report(node, "errors are not available in ZON"); break;
    default:
      if (syntax::hasBinaryPayload(cx.tree.kind(node))) {
        const Token operation = cx.tree.mainToken(node);
        cx.errors.report(operation,
                         fmt::format("operator '{}' is not allowed in ZON", cx.tree.kind(operation)));
      } else {
        cx.errors.report(node, "only literals are allowed in ZON");
      }
  }
}

}  // namespace

void checkZon(Context& cx) { checkLiteral(cx, cx.tree.operand(Node::root)); }

}  // namespace kzig::astgen
