#include "sim/ptx/tokens.h"

#include <algorithm>
#include <utility>

#include "sim/ptx/syntax.h"
#include "support/failure.h"
#include "support/format.h"
#include "support/text.h"

namespace kzig::sim::ptx {
namespace {

bool isNameByte(char byte) { return isWordByte(byte) || byte == '$'; }

char byteAt(std::string_view text, size_t index) { return index < text.size() ? text[index] : '\0'; }

size_t endOfName(std::string_view text, size_t start) {
  while (isNameByte(byteAt(text, start))) ++start;
  return start;
}

/// A modifier may have parts, as `.shared::cta` does.
size_t dottedLength(std::string_view text) {
  size_t end = endOfName(text, 1);
  while (text.substr(end).starts_with("::")) end = endOfName(text, end + 2);
  return end;
}

size_t numberLength(std::string_view text) {
  size_t end = 0;
  while (isDigit(byteAt(text, end)) || byteAt(text, end) == '.') ++end;
  const bool hasExponent = byteAt(text, end) == 'e' || byteAt(text, end) == 'E';
  if (hasExponent && (byteAt(text, end + 1) == '-' || byteAt(text, end + 1) == '+')) end += 2;
  return endOfName(text, end);
}

size_t stringLength(std::string_view text, uint32_t line) {
  for (size_t end = 1; end < text.size() && text[end] != '\n'; ++end) {
    if (text[end] == '"') return end + 1;
    if (text[end] == '\\') ++end;
  }
  failOnLine(line, "a string has no end");
}

}  // namespace

void failOnLine(uint32_t line, std::string_view message) {
  throw Failure(fmt::format("line {} of the PTX: {}", line, message));
}

Tokens::Tokens(std::string_view text) : rest_(text) {
  if (text.size() > kMostModuleBytes)
    throw Failure(fmt::format("the PTX is too long; the limit is {} MiB", kMostModuleBytes >> 20));
  next_ = scan();
}

Token Tokens::take() {
  takenEnd_ = next_.text.data() + next_.text.size();
  return std::exchange(next_, scan());
}

bool Tokens::take(std::string_view text) {
  if (!isAt(text)) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view text) {
  if (!take(text)) failToFind(fmt::format("'{}'", text));
}

std::string_view Tokens::expect(Token::Kind kind, std::string_view what) {
  if (!isAt(kind)) failToFind(what);
  return take().text;
}

void Tokens::failToFind(std::string_view what) const {
  constexpr size_t kMostShown = 40;
  const std::string found =
      isAt(Token::Kind::end) ? "the end of the text" : quoteString(next_.text.substr(0, kMostShown));
  failOnLine(next_.line, fmt::format("expected {}, found {}", what, found));
}

Tokens::Nesting::Nesting(Tokens& tokens) : tokens_(tokens) {
  if (++tokens.depth_ > kMostNesting)
    failOnLine(tokens.line_, fmt::format("nested too deeply; the limit is {}", kMostNesting));
}

std::string_view Tokens::advance(size_t length) {
  const std::string_view text = rest_.substr(0, length);
  rest_.remove_prefix(text.size());
  return text;
}

void Tokens::skipBlanks() {
  while (!rest_.empty()) {
    const char first = rest_.front();
    if (first == ' ' || (first >= '\t' && first <= '\r')) {
      if (advance(1) == "\n") ++line_;
    } else if (rest_.starts_with("//")) {
      advance(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      const size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) failOnLine(line_, "a comment has no end");
      line_ += std::ranges::count(advance(end + 2), '\n');
    } else {
      return;
    }
  }
}

Token Tokens::scan() {
  using enum Token::Kind;
  skipBlanks();
  // A driver takes the text as a C string, so a file may well end with a zero.
  if (rest_.empty() || (rest_.size() == 1 && rest_.front() == '\0')) return {end, advance(0), line_};
  const char first = rest_.front();
  const bool startsName = isNameByte(byteAt(rest_, 1));
  if (isDigit(first)) return {number, advance(numberLength(rest_)), line_};
  if (isNameByte(first) || (first == '%' && startsName)) return {word, advance(endOfName(rest_, 1)), line_};
  if (first == '.' && startsName) return {dotted, advance(dottedLength(rest_)), line_};
  if (first == '"') return {string, advance(stringLength(rest_, line_)), line_};
  return {punctuation, advance(rest_.starts_with("<<") || rest_.starts_with(">>") ? 2 : 1), line_};
}

}  // namespace kzig::sim::ptx
