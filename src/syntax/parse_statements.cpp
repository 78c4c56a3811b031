// Blocks, statements and assignments.

#include <optional>

#include "syntax/parser.h"

namespace kzig::syntax {

using enum TokenKind;

namespace {

std::optional<NodeKind> compoundOperation(TokenKind kind) {
  switch (kind) {
    case plus_equal: return NodeKind::add;
    case plus_percent_equal: return NodeKind::add_wrap;
    case plus_pipe_equal: return NodeKind::add_sat;
    case minus_equal: return NodeKind::sub;
    case minus_percent_equal: return NodeKind::sub_wrap;
    case minus_pipe_equal: return NodeKind::sub_sat;
    case star_equal: return NodeKind::mul;
    case star_percent_equal: return NodeKind::mul_wrap;
    case star_pipe_equal: return NodeKind::mul_sat;
    case slash_equal: return NodeKind::div;
    case percent_equal: return NodeKind::rem;
    case less_less_equal: return NodeKind::shl;
    case less_less_pipe_equal: return NodeKind::shl_sat;
    case greater_greater_equal: return NodeKind::shr;
    case ampersand_equal: return NodeKind::bit_and;
    case caret_equal: return NodeKind::bit_xor;
    case pipe_equal: return NodeKind::bit_or;
    default: return std::nullopt;
  }
}

}  // namespace

Node Parser::expectBlock(Token first) {
  const Token brace = expect(l_brace);
  const size_t mark = pending_.size();
  while (peek() != r_brace) {
    const Node statement = expectStatement();
    pending_.push_back(statement);
  }
  return add(NodeKind::block, first, brace, Block{takeList(mark), advance()});
}

Node Parser::parseLabeledBlock() {
  const Token first = at_;
  if (atLabel() && peek(2) == l_brace) at_ = at_ + 2;
  return peek() == l_brace ? expectBlock(first) : Node::none;
}

Node Parser::expectStatement() {
  const Nesting nesting(*this);
  const Token first = at_;
  const auto keywordAndBody = [&](NodeKind kind) {
    ++at_;
    return add(kind, first, first, Unary{expectBlockOrAssignment()});
  };
  switch (peek()) {
    case kw_comptime: {
      ++at_;
      const Node block = parseLabeledBlock();
      return block == Node::none ? expectSimpleStatement(first)
                                 : add(NodeKind::comptime_expr, first, first, Unary{block});
    }
    case kw_nosuspend: return keywordAndBody(NodeKind::nosuspend_expr);
    case kw_suspend: return keywordAndBody(NodeKind::suspend_expr);
    case kw_defer: return keywordAndBody(NodeKind::defer_stmt);
    case kw_errdefer: return keywordAndBody(NodeKind::errdefer_stmt);
    case kw_if: return expectIf(Branch::statement);
    default: break;
  }
  refuseCStyleContainer();
  if (const Node labeled = parseLabeled(Branch::statement); labeled != Node::none) return labeled;
  if (!atLabel()) return expectSimpleStatement(Token::none);

  // `x: u8 = 1;` is more likely a declaration than a label.
  at_ = first + 2;
  const bool declares = parseType() != Node::none && (peek() == equal || peek() == kw_align ||
                                                      peek() == kw_addrspace || peek() == kw_linksection);
  if (declares) fail(first, "expected 'var' or 'const' before variable declaration");
  at_ = first + 2;
  fail(at_, "expected " + found("'while', 'for', 'inline', or '{'"));
}

Node Parser::expectElseStatement() {
  const bool isComptimeBlock =
      peek() == kw_comptime && (peek(1) == l_brace || (peek(1) == identifier && peek(2) == colon));
  if (isComptimeBlock || peek() == kw_if || peek() == kw_nosuspend || peek() == kw_suspend)
    return expectStatement();
  const Nesting nesting(*this);
  if (const Node labeled = parseLabeled(Branch::statement); labeled != Node::none) return labeled;

  const Node assignment = parseAssignment();
  if (assignment == Node::none) failFound("expression or assignment");
  expectSemicolon("statement");
  return assignment;
}

Node Parser::expectBlockOrAssignment() {
  if (const Node block = parseLabeledBlock(); block != Node::none) return block;
  const Node assignment = parseAssignment();
  if (assignment == Node::none) failFound("block or expression");
  expectSemicolon("statement");
  return assignment;
}

Node Parser::expectSimpleStatement(Token comptime) {
  const Token first = comptime == Token::none ? at_ : comptime;
  const Token start = at_;
  const size_t mark = pending_.size();
  do {
    Node target = parseVariableHead(at_);
    if (target == Node::none) target = parseExpression();
    if (target == Node::none) {
      if (pending_.size() == mark) fail(at_, "expected " + found("statement"));
      fail(at_, "expected " + found("expression or var decl"));
    }
    pending_.push_back(target);
  } while (accept(comma));

  Node statement = pending_.back();
  if (pending_.size() > mark + 1) {
    statement = finishDestructure(first, mark, comptime != Token::none);
  } else if (pending_.pop_back(); tree_.kind(statement) == NodeKind::variable) {
    if (peek() != equal && peek() != equal_equal) failExpectedToken(equal);
    recordOf(statement).before = reach(first, start);
    expectVariableTail(statement);
  } else {
    statement = finishAssignment(start, statement);
    if (comptime != Token::none) statement = add(NodeKind::comptime_expr, first, first, Unary{statement});
  }
  if (!accept(semicolon)) reportExpected("';' after statement");
  return statement;
}

Node Parser::parseAssignment() {
  const Token first = at_;
  const Node lhs = parseExpression();
  if (lhs == Node::none) return Node::none;
  if (peek() != comma) return finishAssignment(first, lhs);

  const size_t mark = pending_.size();
  pending_.push_back(lhs);
  while (accept(comma)) {
    const Node target = expectExpression();
    pending_.push_back(target);
  }
  return finishDestructure(first, mark, false);
}

Node Parser::expectSingleAssignment() {
  const Token first = at_;
  const Node lhs = parseExpression();
  if (lhs == Node::none) failFound("expression or assignment");
  return finishAssignment(first, lhs);
}

Node Parser::finishAssignment(Token first, Node lhs) {
  const Token operation = at_;
  if (accept(equal)) return add(NodeKind::assign, first, operation, Binary{lhs, expectExpression()});
  const std::optional<NodeKind> applied = compoundOperation(peek());
  if (!applied) return lhs;
  ++at_;
  return add(NodeKind::compound_assign, first, operation, CompoundAssign{lhs, expectExpression(), *applied});
}

Node Parser::finishDestructure(Token first, size_t mark, bool isComptime) {
  const Token operation = expect(equal);
  const NodeList targets = takeList(mark);
  return add(NodeKind::destructure, first, operation, Destructure{targets, expectExpression(), isComptime});
}

}  // namespace kzig::syntax
