// Inline and global assembly.

#include "astgen/lowering.h"

namespace kzig::astgen {

namespace {

void checkForm(Context& cx, Node node, const syntax::Asm& assembly, bool isVolatile) {
  if (cx.here.inFunction) {
    if (!isVolatile && assembly.outputs == syntax::NodeList::empty) {
      cx.errors.fail(node, "assembly expression with no output must be marked volatile");
    }
    return;
  }
  if (isVolatile) cx.errors.fail(cx.tree.mainToken(node) + 1, "volatile is meaningless on global assembly");
  if (assembly.outputs != syntax::NodeList::empty || assembly.inputs != syntax::NodeList::empty ||
      assembly.clobbers != Node::none) {
    cx.errors.fail(node, "global assembly cannot have inputs, outputs, or clobbers");
  }
}

std::span<zir::AsmOperand> lowerOperands(Context& cx, syntax::NodeList list) {
  const std::span<const Node> nodes = cx.tree.list(list);
  const std::span<zir::AsmOperand> operands = cx.makeList<zir::AsmOperand>(nodes.size());
  bool hasResult = false;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const Token name = cx.tree.mainToken(nodes[i]);
    const Node value = cx.tree.operand(nodes[i]);
    const NodeKind kind = cx.tree.kind(nodes[i]);
    operands[i] = {.name = cx.symbols.identifier(name).name, .constraint = cx.symbols.string(name + 2).name};
    if (kind == NodeKind::asm_result) {
      if (std::exchange(hasResult, true))
        cx.errors.fail(nodes[i], "inline assembly allows up to one output value");
      operands[i].value = lowerType(cx, value);
      operands[i].isResult = true;
    } else {
      operands[i].value =
          lower(cx, value, Want::of(kind == NodeKind::asm_output ? Access::place : Access::value));
    }
  }
  return operands;
}

}  // namespace

Ref lowerAsm(Context& cx, Node node) {
  const auto assembly = cx.tree.get<syntax::Asm>(node);
  const bool isVolatile = cx.tree.kind(cx.tree.mainToken(node) + 1) == TokenKind::kw_volatile;
  checkForm(cx, node, assembly, isVolatile);

  const std::span<zir::AsmOperand> outputs = lowerOperands(cx, assembly.outputs);
  const std::span<zir::AsmOperand> inputs = lowerOperands(cx, assembly.inputs);
  const Ref result = cx.open(Op::asm_, node);
  return cx.close(
      result, zir::Asm{outputs, inputs, lowerComptimeBody(cx, assembly.source, result),
                       lowerComptimeBody(cx, assembly.clobbers, result), isVolatile, !cx.here.inFunction});
}

}  // namespace kzig::astgen
