// The prefix operators of types, and error unions.

#include "support/format.h"
#include "syntax/parser.h"

namespace kzig::syntax {

using enum TokenKind;

Node Parser::parseType() {
  const Token first = at_;
  switch (peek()) {
    case question: ++at_; return add(NodeKind::optional_type, first, first, Unary{expectType()});
    case star: ++at_; return finishPointerType(first, PointerType::Size::one, Node::none);
    case l_bracket: return expectBracketedType();
    case kw_anyframe:
      if (peek(1) != arrow) break;
      at_ = at_ + 2;
      return add(NodeKind::anyframe_type, first, first, Unary{expectType()});
    default: break;
  }
  const Node lhs = parseSuffixed();
  if (lhs == Node::none || peek() != bang) return lhs;
  const Token operation = advance();
  return add(NodeKind::error_union, first, operation, Binary{lhs, expectType()});
}

Node Parser::expectType() {
  const Nesting nesting(*this);
  const Node type = parseType();
  if (type == Node::none) failFound("type expression");
  return type;
}

Node Parser::expectBracketedType() {
  using Size = PointerType::Size;
  const Token first = advance();
  Size size = accept(star) ? Size::many : Size::slice;
  if (size == Size::many && peek() == identifier && tree_.text(at_) == "c") {
    size = Size::c;
    ++at_;
  }
  const Node length = size == Size::slice ? parseExpression() : Node::none;
  const Node sentinel = size != Size::c && accept(colon) ? expectExpression() : Node::none;
  expect(r_bracket);
  if (length == Node::none) return finishPointerType(first, size, sentinel);

  if (peek() == kw_align || peek() == kw_addrspace || peek() == kw_const || peek() == kw_volatile ||
      peek() == kw_allowzero) {
    fail(at_, fmt::format("pointer modifier '{}' not allowed on array child type", peek()));
  }
  return add(NodeKind::array_type, first, first, ArrayType{length, sentinel, expectType()});
}

Node Parser::finishPointerType(Token first, PointerType::Size size, Node sentinel) {
  PointerType pointer{.sentinel = sentinel, .size = size};
  while (parsePointerQualifier(pointer)) {
  }
  pointer.child = expectType();
  return add(NodeKind::pointer_type, first, first, pointer);
}

bool Parser::parsePointerQualifier(PointerType& pointer) {
  const auto acceptOnce = [&](bool seen) {
    if (seen) report(at_, fmt::format("extra {} qualifier", peek()));
    return advance();
  };
  switch (peek()) {
    case kw_const:
      acceptOnce(pointer.isConst);
      pointer.isConst = true;
      return true;
    case kw_volatile:
      acceptOnce(pointer.isVolatile);
      pointer.isVolatile = true;
      return true;
    case kw_allowzero: pointer.allowZero = acceptOnce(pointer.allowZero != Token::none); return true;
    case kw_addrspace:
      acceptOnce(pointer.addressSpace != Node::none);
      pointer.addressSpace = expectParenthesized();
      return true;
    case kw_align:
      acceptOnce(pointer.alignment != Node::none);
      expect(l_paren);
      pointer.alignment = expectExpression();
      if (peek() == colon && pointer.size != PointerType::Size::one)
        fail(at_, "bit range only allowed on single item pointers");
      if (accept(colon)) {
        pointer.bitOffset = expectExpression();
        expect(colon);
        pointer.hostSize = expectExpression();
      }
      expect(r_paren);
      return true;
    default: return false;
  }
}

}  // namespace kzig::syntax
