// `if`, loops, `switch` and jumps.

#include "syntax/parser.h"

namespace kzig::syntax {

using enum TokenKind;

Node Parser::parseLabeled(Branch branch) {
  const Token first = at_;
  if (atLabel()) at_ = at_ + 2;
  switch (peek()) {
    case l_brace: return expectBlock(first);
    case kw_switch: return expectSwitch(first);
    case kw_while: return expectWhile(first, branch);
    case kw_for: return expectFor(first, branch);
    case kw_inline:
      ++at_;
      if (peek() == kw_while) return expectWhile(first, branch);
      if (peek() == kw_for) return expectFor(first, branch);
      fail(at_, "expected " + found("'while' or 'for'"));
    default: at_ = first; return Node::none;
  }
}

Token Parser::parseCaptures(bool mayBePointer, bool mayBePair) {
  if (!accept(pipe)) return Token::none;
  const Token first = at_;
  if (mayBePointer) accept(star);
  expect(identifier);
  if (mayBePair && accept(comma)) expect(identifier);
  expect(pipe);
  return first;
}

Node Parser::expectBranches(Branch branch, bool elseMayCapture, Else& otherwise) {
  const auto expectOperand = [&] { return branch == Branch::type ? expectType() : expectExpression(); };
  Node body = branch == Branch::statement ? parseLabeledBlock() : expectOperand();
  if (body == Node::none) {
    body = parseAssignment();
    if (body == Node::none) failFound("block or assignment");
    if (accept(semicolon)) return body;
    if (peek() != kw_else) reportExpected("';' or 'else' after statement");
  }
  if (accept(kw_else)) {
    if (elseMayCapture) otherwise.capture = parseCaptures(false);
    otherwise.body = branch == Branch::statement ? expectElseStatement() : expectOperand();
  }
  return body;
}

Node Parser::expectIf(Branch branch) {
  const Token keyword = advance();
  If node{.condition = expectParenthesized(), .capture = parseCaptures(true)};
  node.body = expectBranches(branch, true, node.otherwise);
  return add(NodeKind::if_expr, keyword, keyword, node);
}

Node Parser::expectWhile(Token first, Branch branch) {
  const Token keyword = advance();
  While node{.condition = expectParenthesized(), .capture = parseCaptures(true)};
  if (accept(colon)) {
    expect(l_paren);
    node.continuation = parseAssignment();
    if (node.continuation == Node::none) failFound("expression or assignment");
    expect(r_paren);
  }
  node.body = expectBranches(branch, true, node.otherwise);
  node.jumps = jumpsSince(keyword);
  return add(NodeKind::while_expr, first, keyword, node);
}

Node Parser::expectFor(Token first, Branch branch) {
  const Token keyword = advance();
  expect(l_paren);
  if (peek() == r_paren) failFound("expression");
  For node{.inputs = commaList(r_paren, "for operand", [&] { return expectForInput(); })};
  node.capture = expectForCaptures(node.inputs);
  node.body = expectBranches(branch, false, node.otherwise);
  node.jumps = jumpsSince(keyword);
  return add(NodeKind::for_expr, first, keyword, node);
}

Node Parser::expectForInput() {
  const Token first = at_;
  const Node start = expectExpression();
  if (peek() != dot_dot) return start;
  const Token dots = advance();
  return add(NodeKind::for_range, first, dots, Binary{start, parseExpression()});
}

Token Parser::expectForCaptures(NodeList inputList) {
  if (!accept(pipe)) failFound("loop payload");
  const std::span<const Node> inputs = tree_.list(inputList);
  const Token first = at_;
  size_t count = 0;
  do {
    accept(star);
    const Token name = expect(identifier);
    if (count++ == inputs.size()) report(name, "extra capture in for loop");
    if (!accept(comma) && peek() != pipe) failMissingComma(pipe, "for capture");
  } while (!accept(pipe));
  if (count < inputs.size()) report(tree_.mainToken(inputs[count]), "for input is not captured");
  return first;
}

Node Parser::expectSwitch(Token first) {
  const Token keyword = advance();
  const Node operand = expectParenthesized();
  expect(l_brace);
  const NodeList prongs = commaList(r_brace, "switch prong", [&] { return expectProng(); });
  return add(NodeKind::switch_expr, first, keyword, Switch{operand, prongs});
}

Node Parser::expectProng() {
  const Token first = at_;
  accept(kw_inline);
  const size_t mark = pending_.size();
  if (!accept(kw_else)) {
    do {
      const Token start = at_;
      Node item = parseExpression();
      if (item == Node::none) break;
      if (peek() == ellipsis) {
        const Token dots = advance();
        item = add(NodeKind::switch_range, start, dots, Binary{item, expectExpression()});
      }
      pending_.push_back(item);
    } while (accept(comma));
    if (pending_.size() == mark) failExpectedToken(r_brace);
  }
  const NodeList items = takeList(mark);
  const Token arrow = expect(fat_arrow);
  parseCaptures(true, true);
  const Node body = expectSingleAssignment();
  return add(NodeKind::prong, first, arrow, Prong{items, body, tree_.kind(first) == kw_inline});
}

Node Parser::expectJump(NodeKind kind) {
  const Token keyword = advance();
  (kind == NodeKind::break_expr ? lastBreak_ : lastContinue_) = keyword;
  const Token label = accept(colon) ? expect(identifier) : Token::none;
  return add(kind, keyword, keyword, Jump{label, parseExpression()});
}

}  // namespace kzig::syntax
