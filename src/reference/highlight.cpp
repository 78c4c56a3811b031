#include "reference/highlight.h"

#include <algorithm>

#include "support/text.h"
#include "syntax/token.h"
#include "zir/zir.h"

namespace kzig::reference {
namespace {

using syntax::TokenKind;

Style styleOfName(std::string_view name) {
  if (name == "true" || name == "false" || name == "null" || name == "undefined") return Style::number;
  const bool isInteger =
      name.size() > 1 && (name[0] == 'i' || name[0] == 'u') && std::ranges::all_of(name.substr(1), isDigit);
  if (isInteger) return Style::type;
  for (uint8_t primitive = 0; primitive < static_cast<uint8_t>(zir::Primitive::count); ++primitive) {
    if (zir::spellingOf(zir::Primitive{primitive}) == name) return Style::type;
  }
  return Style::plain;
}

Style styleOf(TokenKind kind, std::string_view text) {
  if (kind >= TokenKind::kw_addrspace) return Style::keyword;
  switch (kind) {
    case TokenKind::identifier: return styleOfName(text);
    case TokenKind::builtin: return Style::builtin;
    case TokenKind::number: return Style::number;
    case TokenKind::character:
    case TokenKind::string:
    case TokenKind::string_line: return Style::string;
    case TokenKind::doc_comment:
    case TokenKind::container_doc_comment: return Style::comment;
    default: return Style::plain;
  }
}

/// A name such as `gpu.barrier` is one piece, like a builtin. Any other ends with its first token.
size_t lastTokenOfName(std::string_view text, const syntax::TokenList& tokens, size_t first) {
  size_t last = first;
  if (!text.substr(tokens.starts[first]).starts_with("gpu.")) return last;
  while (tokens.kinds[last + 1] == TokenKind::dot && tokens.kinds[last + 2] == TokenKind::identifier)
    last += 2;
  return last;
}

std::vector<Styled> highlightZig(const std::string& code) {
  const std::string_view text = code;
  const syntax::TokenList tokens = syntax::tokenize(text);
  std::vector<Styled> pieces;
  uint32_t end = 0;
  for (size_t index = 0; index < tokens.kinds.size(); ++index) {
    // Between tokens there are only blanks and comments.
    const uint32_t start = tokens.starts[index];
    const std::string_view gap = text.substr(end, start - end);
    pieces.push_back({gap.find('/') == std::string_view::npos ? Style::plain : Style::comment, gap});

    const TokenKind kind = tokens.kinds[index];
    if (kind == TokenKind::end_of_file) break;
    const size_t last = lastTokenOfName(text, tokens, index);
    end = syntax::findTokenEnd(text, tokens.starts[last], tokens.kinds[last]);
    const std::string_view token = text.substr(start, end - start);
    const bool isMember =
        kind == TokenKind::identifier && index > 0 && tokens.kinds[index - 1] == TokenKind::dot;
    pieces.push_back({last != index ? Style::builtin
                      : isMember    ? Style::plain
                                    : styleOf(kind, token),
                      token});
    index = last;
  }
  return pieces;
}

std::vector<Styled> highlightConsole(std::string_view text) {
  std::vector<Styled> pieces;
  for (const std::string_view line : linesOf(text)) {
    const bool isFailure = line.starts_with("panic: ") || line.starts_with("error: ") ||
                           line.find(": error: ") != std::string_view::npos;
    pieces.push_back({line.starts_with("$ ") ? Style::prompt
                      : isFailure            ? Style::failure
                                             : Style::plain,
                      line});
    pieces.push_back({Style::plain, "\n"});
  }
  return pieces;
}

}  // namespace

std::vector<Styled> highlight(const Block& code) {
  if (code.language == "zig") return highlightZig(code.text);
  if (code.language == "console") return highlightConsole(code.text);
  return {{Style::plain, code.text}};
}

}  // namespace kzig::reference
