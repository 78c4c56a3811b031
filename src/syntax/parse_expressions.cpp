// Operators, suffixes, literals and inline assembly.

#include "support/format.h"
#include "syntax/parser.h"

namespace kzig::syntax {

using enum TokenKind;

namespace {

enum Precedence : int8_t {
  not_an_operator = -1,
  disjunction,
  conjunction,
  comparison,
  bitwise,
  shift,
  additive,
  multiplicative,
};

struct Operator {
  NodeKind node{};
  Precedence precedence = not_an_operator;
};

constexpr Operator binaryOperator(TokenKind kind) {
  switch (kind) {
    case kw_or: return {NodeKind::bool_or, disjunction};
    case kw_and: return {NodeKind::bool_and, conjunction};
    case equal_equal: return {NodeKind::equal, comparison};
    case bang_equal: return {NodeKind::not_equal, comparison};
    case less: return {NodeKind::less, comparison};
    case less_equal: return {NodeKind::less_equal, comparison};
    case greater: return {NodeKind::greater, comparison};
    case greater_equal: return {NodeKind::greater_equal, comparison};
    case ampersand: return {NodeKind::bit_and, bitwise};
    case caret: return {NodeKind::bit_xor, bitwise};
    case pipe: return {NodeKind::bit_or, bitwise};
    case kw_orelse: return {NodeKind::orelse_expr, bitwise};
    case kw_catch: return {NodeKind::catch_expr, bitwise};
    case less_less: return {NodeKind::shl, shift};
    case less_less_pipe: return {NodeKind::shl_sat, shift};
    case greater_greater: return {NodeKind::shr, shift};
    case plus: return {NodeKind::add, additive};
    case plus_percent: return {NodeKind::add_wrap, additive};
    case plus_pipe: return {NodeKind::add_sat, additive};
    case minus: return {NodeKind::sub, additive};
    case minus_percent: return {NodeKind::sub_wrap, additive};
    case minus_pipe: return {NodeKind::sub_sat, additive};
    case plus_plus: return {NodeKind::concat, additive};
    case star: return {NodeKind::mul, multiplicative};
    case star_percent: return {NodeKind::mul_wrap, multiplicative};
    case star_pipe: return {NodeKind::mul_sat, multiplicative};
    case slash: return {NodeKind::div, multiplicative};
    case percent: return {NodeKind::rem, multiplicative};
    case pipe_pipe: return {NodeKind::merge_error_sets, multiplicative};
    default: return {};
  }
}

bool isBlank(char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; }

}  // namespace

Node Parser::parseExpression(int minPrecedence) {
  const Token first = at_;
  Node lhs = parsePrefixed();
  if (lhs == Node::none) return lhs;

  for (bool compared = false;;) {
    const Operator operation = binaryOperator(peek());
    if (operation.precedence < minPrecedence) return lhs;
    if (compared && operation.precedence == comparison) fail(at_, "comparison operators cannot be chained");
    compared = operation.precedence == comparison;

    const Token token = advance();
    if (operation.node == NodeKind::catch_expr) parseCaptures(false);
    const Node rhs = parseExpression(operation.precedence + 1);
    if (rhs == Node::none) failFound("expression");
    checkSpacing(token);
    lhs = add(operation.node, first, token, Binary{lhs, rhs});
  }
}

void Parser::checkSpacing(Token operation) {
  const std::string_view spelling = toText(tree_.kind(operation));
  const char* start = tree_.source().text().data() + tree_.start(operation);
  const char after = start[spelling.size()];
  if (tree_.kind(operation) == ampersand && after == '&') {
    report(
        operation,
        "ambiguous use of '&&'; use 'and' for logical AND, or change whitespace to ' & &' for bitwise AND");
  } else if (isBlank(start[-1]) != isBlank(after)) {
    report(operation,
           fmt::format("binary operator '{}' has whitespace on one side, but not the other", spelling));
  }
}

Node Parser::expectExpression() {
  const Node node = parseExpression();
  if (node == Node::none) failFound("expression");
  return node;
}

Node Parser::expectParenthesized() {
  expect(l_paren);
  const Node node = expectExpression();
  expect(r_paren);
  return node;
}

Node Parser::parsePrefixed() {
  const Nesting nesting(*this);
  NodeKind kind{};
  switch (peek()) {
    case bang: kind = NodeKind::bool_not; break;
    case minus: kind = NodeKind::negate; break;
    case minus_percent: kind = NodeKind::negate_wrap; break;
    case tilde: kind = NodeKind::bit_not; break;
    case ampersand: kind = NodeKind::address_of; break;
    case kw_try: kind = NodeKind::try_expr; break;
    default: return parsePrimary();
  }
  const Token operation = advance();
  const Node operand = parsePrefixed();
  if (operand == Node::none) failFound("prefix expression");
  return add(kind, operation, operation, Unary{operand});
}

Node Parser::expectKeywordAndOperand(NodeKind kind) {
  const Token keyword = advance();
  return add(kind, keyword, keyword,
             Unary{kind == NodeKind::return_expr ? parseExpression() : expectExpression()});
}

Node Parser::parsePrimary() {
  const Token first = at_;
  switch (peek()) {
    case kw_asm: return expectAsm();
    case kw_if: return expectIf(Branch::expression);
    case kw_break: return expectJump(NodeKind::break_expr);
    case kw_continue: return expectJump(NodeKind::continue_expr);
    case kw_comptime: return expectKeywordAndOperand(NodeKind::comptime_expr);
    case kw_nosuspend: return expectKeywordAndOperand(NodeKind::nosuspend_expr);
    case kw_resume: return expectKeywordAndOperand(NodeKind::resume_expr);
    case kw_return: return expectKeywordAndOperand(NodeKind::return_expr);
    case l_brace:
    case kw_inline:
    case kw_for:
    case kw_while: return parseLabeled(Branch::expression);
    case identifier:
      if (atLabel() && (peek(2) == kw_inline || peek(2) == kw_for || peek(2) == kw_while)) {
        return parseLabeled(Branch::expression);
      }
      break;
    default: break;
  }
  const Node type = parseType();
  return type != Node::none && peek() == l_brace ? expectInit(first, type) : type;
}

Node Parser::expectInit(Token first, Node type) {
  const Token brace = advance();
  const bool named = peek() == r_brace || (peek() == dot && peek(1) == identifier && peek(2) == equal);
  const NodeList items =
      commaList(r_brace, "initializer", [&] { return named ? expectFieldInit() : expectExpression(); });
  return add(named ? NodeKind::struct_init : NodeKind::array_init, first, brace, Init{type, items});
}

Node Parser::expectFieldInit() {
  if (peek() != dot || peek(1) != identifier || peek(2) != equal) fail(at_, "expected field initializer");
  const Token first = at_;
  at_ = at_ + 3;
  return add(NodeKind::field_init, first, first + 1, Unary{expectExpression()});
}

Node Parser::parseSuffixed() {
  const Token first = at_;
  Node node = parseAtom();
  while (node != Node::none) {
    const Token suffix = at_;
    switch (peek()) {
      case l_paren: node = add(NodeKind::call, first, suffix, Call{node, expectArguments()}); break;
      case l_bracket: node = expectIndexOrSlice(first, node); break;
      case dot_star: node = add(NodeKind::deref, first, advance(), Unary{node}); break;
      case dot:
        if (peek(1) == l_brace) return node;
        ++at_;
        if (accept(identifier)) {
          node = add(NodeKind::field_access, first, suffix, Unary{node});
        } else if (accept(question)) {
          node = add(NodeKind::unwrap_optional, first, suffix, Unary{node});
        } else {
          failFound("pointer dereference, optional unwrap, or field access");
        }
        break;
      default: return node;
    }
  }
  return node;
}

Node Parser::expectIndexOrSlice(Token first, Node operand) {
  const Token bracket = advance();
  const Node start = expectExpression();
  if (!accept(dot_dot)) {
    expect(r_bracket);
    return add(NodeKind::index, first, bracket, Binary{operand, start});
  }
  const Slice slice{operand, start, parseExpression(), accept(colon) ? expectExpression() : Node::none};
  expect(r_bracket);
  return add(NodeKind::slice, first, bracket, slice);
}

NodeList Parser::expectArguments() {
  ++at_;
  return commaList(r_paren, "argument", [&] { return expectExpression(); });
}

Node Parser::addLeaf(NodeKind kind) {
  const Token token = advance();
  return add(kind, token, token);
}

Node Parser::parseAtom() {
  const Token first = at_;
  switch (peek()) {
    case identifier: {
      const Node labeled = atLabel() ? parseLabeled(Branch::type) : Node::none;
      return labeled != Node::none ? labeled : addLeaf(NodeKind::identifier);
    }
    case number: return addLeaf(NodeKind::number_literal);
    case character: return addLeaf(NodeKind::char_literal);
    case string: return addLeaf(NodeKind::string_literal);
    case kw_unreachable: return addLeaf(NodeKind::unreachable_literal);
    case kw_anyframe: return addLeaf(NodeKind::anyframe_literal);
    case string_line:
      while (peek() == string_line) ++at_;
      return add(NodeKind::multiline_string, first, first);
    case builtin:
      ++at_;
      if (peek() != l_paren) failFound("parameter list");
      return add(NodeKind::builtin_call, first, first, Call{Node::none, expectArguments()});
    case l_paren: return add(NodeKind::grouped, first, first, Unary{expectParenthesized()});
    case dot:
      if (peek(1) != identifier && peek(1) != l_brace) return Node::none;
      ++at_;
      return peek() == l_brace ? expectInit(first, Node::none)
                               : add(NodeKind::enum_literal, first, advance());
    case kw_error:
      if (peek(1) == l_brace) return expectErrorSet();
      ++at_;
      expect(dot);
      expect(identifier);
      return add(NodeKind::error_value, first, first);
    case kw_fn: return expectFunction(NodeKind::fn_type, first);
    case kw_if: return expectIf(Branch::type);
    case kw_switch:
    case kw_inline:
    case kw_for:
    case kw_while: return parseLabeled(Branch::type);
    case kw_comptime: ++at_; return add(NodeKind::comptime_expr, first, first, Unary{expectType()});
    case kw_extern:
    case kw_packed:
    case kw_struct:
    case kw_enum:
    case kw_union:
    case kw_opaque: return expectContainer();
    default: return Node::none;
  }
}

Node Parser::expectAsm() {
  const Token keyword = advance();
  accept(kw_volatile);
  expect(l_paren);
  Asm node{expectExpression()};
  if (peek() != r_paren) {
    expect(colon);
    node.outputs = parseAsmOperands(true);
    if (accept(colon)) {
      node.inputs = parseAsmOperands(false);
      if (accept(colon)) node.clobbers = expectExpression();
    }
  }
  expect(r_paren);
  return add(NodeKind::asm_expr, keyword, keyword, node);
}

NodeList Parser::parseAsmOperands(bool outputs) {
  const size_t mark = pending_.size();
  while (peek() == l_bracket) {
    const Node operand = expectAsmOperand(outputs);
    pending_.push_back(operand);
    if (!accept(comma) && peek() == l_bracket) reportExpected(found("','"));
  }
  return takeList(mark);
}

Node Parser::expectAsmOperand(bool output) {
  const Token first = advance();
  const Token name = expect(identifier);
  expect(r_bracket);
  expect(string);
  if (!output) return add(NodeKind::asm_input, first, name, Unary{expectParenthesized()});

  expect(l_paren);
  const bool isResult = accept(arrow);
  if (!isResult && peek() != identifier) failExpectedToken(identifier);
  const Node operand = isResult ? expectType() : addLeaf(NodeKind::identifier);
  expect(r_paren);
  return add(isResult ? NodeKind::asm_result : NodeKind::asm_output, first, name, Unary{operand});
}

}  // namespace kzig::syntax
