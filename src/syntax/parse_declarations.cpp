// Containers and their members.

#include "support/format.h"
#include "syntax/parser.h"

namespace kzig::syntax {

using enum TokenKind;

void Parser::parseRoot() {
  if (tree_.mode() == Mode::zon) {
    set(Node::root, Unary{expectExpression()});
  } else {
    set(Node::root, Container{.members = parseMembers()});
  }
  if (peek() != end_of_file) failExpectedToken(end_of_file);
}

NodeList Parser::parseMembers() {
  while (peek() == container_doc_comment) ++at_;

  const size_t mark = pending_.size();
  while (peek() != end_of_file && peek() != r_brace) {
    const Node member = expectMember();
    pending_.push_back(member);
  }
  checkFieldOrder(std::span(pending_).subspan(mark));
  return takeList(mark);
}

Token Parser::skipDocComments() {
  if (peek() != doc_comment) return Token::none;
  if (at_ != Token{0} && tree_.onSameLine(at_ - 1, at_)) report(advance(), "same line documentation comment");
  const Token first = peek() == doc_comment ? at_ : Token::none;
  while (peek() == doc_comment) ++at_;
  return first;
}

Node Parser::expectMember() {
  const Token doc = skipDocComments();
  switch (peek()) {
    case kw_test:
      if (doc != Token::none) report(doc, "documentation comments cannot be attached to tests");
      return expectTest();
    case kw_comptime: {
      if (peek(1) != l_brace) return expectField();
      if (doc != Token::none) report(doc, "documentation comments cannot be attached to comptime blocks");
      const Token keyword = advance();
      return add(NodeKind::comptime_expr, keyword, keyword, Unary{expectBlock(at_)});
    }
    case kw_extern: return peek(1) == kw_struct || peek(1) == kw_union ? expectField() : expectDeclaration();
    case kw_pub:
    case kw_const:
    case kw_var:
    case kw_threadlocal:
    case kw_export:
    case kw_inline:
    case kw_noinline:
    case kw_fn: return expectDeclaration();
    case end_of_file:
    case r_brace:
      if (doc != Token::none) fail(doc, "unattached documentation comment");
      throw Abandon{};  // Only a misplaced comment, already reported, leads here.
    default: refuseCStyleContainer(); return expectField();
  }
}

void Parser::refuseCStyleContainer() {
  if ((peek() != kw_struct && peek() != kw_enum && peek() != kw_union) || peek(1) != identifier) return;
  const TokenKind keyword = tree_.kind(advance());
  const Token name = advance();
  report(name, fmt::format("'{} {}' is invalid", keyword, tree_.text(name)));
  diagnostics_.back().notes.emplace_back(
      tree_.span(name), fmt::format("to declare a container do 'const {} = {}'", tree_.text(name), keyword));
  throw Abandon{};
}

Node Parser::expectField() {
  const Token first = at_;
  accept(kw_comptime);
  const Token main = at_;
  Field field{};
  if (atLabel()) {
    field.name = advance();
    ++at_;
  }
  field.type = expectType();
  field.alignment = parseAttribute(kw_align);
  if (accept(equal)) field.value = expectExpression();
  const Node node = add(NodeKind::field, first, main, field);
  if (accept(comma) || peek() == r_brace || peek() == end_of_file) return node;

  reportExpected("',' after field");
  if (peek() == semicolon && tree_.kind(first) == identifier) {
    diagnostics_.back().notes.emplace_back(tree_.span(first), "use 'var' or 'const' to declare variable");
  }
  throw Abandon{};
}

void Parser::checkFieldOrder(std::span<const Node> members) {
  const auto isField = [&](Node member) { return tree_.kind(member) == NodeKind::field; };
  const auto firstField = std::ranges::find_if(members, isField);
  const auto intruder = std::find_if_not(firstField, members.end(), isField);
  const auto laterField = std::find_if(intruder, members.end(), isField);
  if (laterField == members.end()) return;

  report(tree_.mainToken(*intruder), "declarations are not allowed between container fields");
  diagnostics_.back().notes = {{tree_.span(tree_.firstToken(intruder[-1])), "field before declarations here"},
                               {tree_.span(tree_.firstToken(*laterField)), "field after declarations here"}};
}

Node Parser::expectTest() {
  const Token keyword = advance();
  const Token name = peek() == string || peek() == identifier ? advance() : Token::none;
  if (peek() != l_brace) failFound("block");
  return add(NodeKind::test_decl, keyword, keyword, Test{name, expectBlock(at_)});
}

Node Parser::expectDeclaration() {
  const Token first = at_;
  accept(kw_pub);
  const Token linkage = at_;
  const bool isExtern = accept(kw_extern);
  if (isExtern) accept(string);
  const bool needsFunction = !isExtern && !accept(kw_export) && (accept(kw_inline) || accept(kw_noinline));

  if (peek() == kw_fn) {
    const Node node = expectFunction(NodeKind::fn_decl, first);
    if (accept(semicolon)) return node;
    if (peek() != l_brace) failExpected("';' or block after function prototype");
    if (isExtern) report(linkage, "extern functions have no body");
    auto function = tree_.get<Function>(node);
    function.body = expectBlock(at_);
    set(node, function);
    return node;
  }
  if (needsFunction) fail(at_, "expected " + found("function"));

  const bool isThreadLocal = accept(kw_threadlocal);
  const Node variable = parseVariableHead(first);
  if (variable != Node::none) {
    expectVariableTail(variable);
    expectSemicolon("declaration");
    return variable;
  }
  if (isThreadLocal) fail(at_, "expected " + found("variable declaration"));
  if (at_ != linkage) fail(at_, "expected " + found("variable declaration or function"));
  fail(at_, "expected function or variable declaration after pub");
}

Node Parser::parseVariableHead(Token first) {
  if (peek() != kw_const && peek() != kw_var) return Node::none;
  const Token keyword = advance();
  expect(identifier);
  Variable variable;
  if (accept(colon)) variable.type = expectType();
  variable.placement = parsePlacement();
  return add(NodeKind::variable, first, keyword, variable);
}

void Parser::expectVariableTail(Node variable) {
  if (peek() == equal_equal) report(at_, "variable initialized with '==' instead of '='");
  if (accept(equal) || accept(equal_equal)) {
    auto payload = tree_.get<Variable>(variable);
    payload.value = expectExpression();
    set(variable, payload);
    recordOf(variable).after = reach(tree_.mainToken(variable), at_ - 1);
  }
}

Node Parser::parseAttribute(TokenKind keyword) {
  return accept(keyword) ? expectParenthesized() : Node::none;
}

Placement Parser::parsePlacement() {
  return {parseAttribute(kw_align), parseAttribute(kw_addrspace), parseAttribute(kw_linksection)};
}

Node Parser::expectFunction(NodeKind kind, Token first) {
  const Token keyword = advance();
  accept(identifier);
  expect(l_paren);

  Function function{};
  bool afterEllipsis = false;
  function.parameters = commaList(r_paren, "parameter", [&] {
    if (afterEllipsis) report(at_, "function prototype has parameter after varargs");
    const Node parameter = expectParameter();
    afterEllipsis = tree_.kind(at_ - 1) == ellipsis;
    return parameter;
  });
  function.placement = parsePlacement();
  function.callingConvention = parseAttribute(kw_callconv);
  if (peek() == bang) function.bang = advance();
  function.returnType = parseType();
  if (function.returnType == Node::none) reportExpected(found("return type expression"));
  return add(kind, first, keyword, function);
}

Node Parser::expectParameter() {
  skipDocComments();
  const Token first = at_;
  if (accept(ellipsis)) return add(NodeKind::parameter, first, first, Parameter{});

  if (!accept(kw_noalias)) accept(kw_comptime);
  const Token main = at_;
  Parameter parameter;
  if (atLabel()) {
    parameter.name = advance();
    ++at_;
  }
  if (!accept(kw_anytype)) parameter.type = expectType();
  return add(NodeKind::parameter, first, main, parameter);
}

Node Parser::expectContainer() {
  const Token first = at_;
  if (!accept(kw_extern)) accept(kw_packed);
  const TokenKind kind = peek();
  if (kind != kw_struct && kind != kw_enum && kind != kw_union && kind != kw_opaque) {
    fail(at_, "expected " + found("a struct, enum or union"));
  }
  const Token keyword = advance();

  Container container{};
  if (kind != kw_opaque && accept(l_paren)) {
    container.hasInferredTag = kind == kw_union && accept(kw_enum);
    if (!container.hasInferredTag) {
      container.argument = expectExpression();
    } else if (peek() == l_paren) {
      container.argument = expectParenthesized();
    }
    expect(r_paren);
  }
  expect(l_brace);
  container.members = parseMembers();
  expect(r_brace);
  return add(NodeKind::container, first, keyword, container);
}

Node Parser::expectErrorSet() {
  const Token keyword = advance();
  expect(l_brace);
  while (!accept(r_brace)) {
    skipDocComments();
    expect(identifier);
    if (!accept(comma) && peek() != r_brace) failMissingComma(r_brace, "field");
  }
  return add(NodeKind::error_set, keyword, keyword);
}

}  // namespace kzig::syntax
