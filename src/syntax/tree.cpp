#include "syntax/tree.h"

namespace kzig::syntax {

bool Tree::onSameLine(Token earlier, Token later) const {
  return source_.text().substr(start(earlier), start(later) - start(earlier)).find('\n') ==
         std::string_view::npos;
}

Token Tree::modifier(Node node, TokenKind wanted) const {
  for (Token token = firstToken(node); token != mainToken(node); ++token) {
    if (kind(token) == wanted) return token;
  }
  return Token::none;
}

Capture Tree::capture(Token first, size_t position) const {
  if (first == Token::none) return {};
  for (Token token = first; kind(token) != TokenKind::pipe; token = token + 2) {
    const bool byPointer = kind(token) == TokenKind::star;
    if (byPointer) ++token;
    if (position-- == 0) return {token, byPointer};
    if (kind(token + 1) != TokenKind::comma) break;
  }
  return {};
}

SourceSpan Tree::span(Token first, Token main, Token last) const {
  return {&source_, start(onSameLine(first, main) ? first : main), start(main),
          end(onSameLine(main, last) ? last : main)};
}

}  // namespace kzig::syntax
