#include "syntax/parser.h"

#include "support/error_limit.h"

#include "support/format.h"
#include "support/text.h"

namespace kzig::syntax {

namespace {

/// What an invalid token was meant to be, if its first bytes tell.
std::string_view intendedKind(std::string_view text) {
  if (text.starts_with('"') || text.starts_with("\\\\")) return "string literal";
  if (text.starts_with('\'')) return "character literal";
  return text.starts_with('/') ? "comment" : "";
}

std::string quoteByte(char byte) {
  const std::string quoted = quoteString({&byte, 1});
  return "'" + quoted.substr(1, quoted.size() - 2) + "'";
}

/// Makes `error`, which arose at an invalid token, name the byte that is to blame.
void explainInvalidToken(const Tree& tree, Token token, Diagnostic& error) {
  const std::string_view text = tree.text(token);
  if (token == Token{0} && (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))) {
    error.message = "file is encoded as UTF-16, but Zig source must be UTF-8";
    return;
  }
  if (intendedKind(text).empty()) {
    error.notes.emplace_back(tree.span(token), "invalid byte: " + quoteByte(text.front()));
    return;
  }

  const uint32_t offset =
      tree.start(token) + static_cast<uint32_t>(std::ranges::find_if(text, isControl) - text.begin());
  const std::string_view rest = tree.source().text().substr(offset);
  // An unclosed literal reads the same with either line ending, or with none.
  const char byte = rest.empty() || rest.starts_with("\r\n") ? '\n' : rest.front();
  error.where = {&tree.source(), offset, offset, tree.end(token)};
  error.message = fmt::format("{} contains invalid byte: {}", intendedKind(text), quoteByte(byte));
}

}  // namespace

Parser::Parser(const SourceFile& source, Mode mode, std::vector<Diagnostic>& diagnostics)
    : result_(new Tree(source, mode)), tree_(*result_), diagnostics_(diagnostics) {
  // No array outgrows this in ordinary code, so none is copied.
  Tree::Parsed& arrays = tree_.parsed_;
  const size_t tokenCount = arrays.tokens.kinds.size();
  arrays.nodes.reserve(tokenCount);
  arrays.extra.reserve(tokenCount);
  arrays.lists.reserve(tokenCount);
  arrays.lists.push_back(Node{0});  // `NodeList::empty`
  tree_.lists_ = arrays.lists;
  // The root stands for the start of the file. Its payload comes last.
  addRecord({NodeKind::root, 0, 0, at_, {addExtra(sizeof(Container))}});
}

std::unique_ptr<Tree> Parser::run() {
  const size_t earlierErrors = diagnostics_.size();
  try {
    parseRoot();
  } catch (const Abandon&) {
    return nullptr;
  }
  return diagnostics_.size() == earlierErrors ? std::move(result_) : nullptr;
}

NodeList Parser::takeList(size_t mark) {
  if (mark == pending_.size()) return NodeList::empty;
  std::vector<Node>& lists = tree_.parsed_.lists;
  const NodeList list{static_cast<uint32_t>(lists.size())};
  lists.push_back(Node{static_cast<uint32_t>(pending_.size() - mark)});
  for (const Node node : std::span(pending_).subspan(mark)) lists.push_back(node);
  tree_.lists_ = lists;
  pending_.resize(mark);
  return list;
}

void Parser::report(Token token, std::string message) {
  Diagnostic& error = diagnostics_.emplace_back(tree_.span(token), std::move(message));
  if (peek() != TokenKind::invalid) return;

  explainInvalidToken(tree_, at_, error);
  throw Abandon{};
}

void Parser::fail(Token token, std::string message) {
  report(token, std::move(message));
  throw Abandon{};
}

void Parser::reportExpected(std::string_view what) {
  std::string message = fmt::format("expected {}", what);
  if (at_ == Token{0} || peek() == TokenKind::invalid || tree_.onSameLine(at_ - 1, at_)) {
    report(at_, std::move(message));
    return;
  }
  SourceSpan where = tree_.span(at_ - 1);
  where.begin = where.caret = where.end;
  diagnostics_.emplace_back(where, std::move(message));
}

void Parser::failExpected(std::string_view what) {
  reportExpected(what);
  throw Abandon{};
}

std::string Parser::found(std::string_view what) const { return fmt::format("{}, found '{}'", what, peek()); }

void Parser::failFound(std::string_view what) { failExpected(found(what)); }

void Parser::failExpectedToken(TokenKind kind) {
  if (peek() == TokenKind::invalid) failExpected(fmt::format("'{}', found invalid bytes", kind));
  failFound(fmt::format("'{}'", kind));
}

void Parser::failTooDeep() {
  fail(at_, fmt::format("code is nested too deeply; the limit is {} levels", kMaxNesting));
}

void Parser::failMissingComma(TokenKind closer, std::string_view item) {
  using enum TokenKind;
  if (peek() == colon || peek() == r_paren || peek() == r_bracket || peek() == r_brace)
    failExpectedToken(closer);
  failExpected(fmt::format("',' after {}", item));
}

void Parser::expectSemicolon(std::string_view after) {
  if (!accept(TokenKind::semicolon)) failExpected(fmt::format("';' after {}", after));
}

std::unique_ptr<Tree> parse(const SourceFile& source, Mode mode, std::vector<Diagnostic>& diagnostics) {
  std::unique_ptr<Tree> tree = Parser(source, mode, diagnostics).run();
  limitErrors(diagnostics);
  return tree;
}

}  // namespace kzig::syntax
