#include "codegen/c/text.h"

#include "support/text.h"

namespace kzig::codegen::c {
namespace {

constexpr size_t kIndent = 2;
/// The names of generic instances can be very long.
constexpr size_t kLongestStem = 60;
constexpr size_t kLongestStringLine = 100;

}  // namespace

std::string_view bare(std::string_view expression) {
  if (!expression.starts_with('(')) return expression;
  size_t end = 1;
  for (size_t open = 1; open != 0; ++end) {
    if (expression[end] == '(') ++open;
    if (expression[end] == ')') --open;
  }
  return end == expression.size() ? expression.substr(1, end - 2) : expression;
}

std::string identifier(std::string_view name, std::string_view suffix) {
  std::string stem;
  for (const char byte : name.substr(0, kLongestStem)) {
    if (isWordByte(byte) && byte != '_') {
      stem += byte;
    } else if (!stem.empty() && !stem.ends_with('_')) {
      stem += '_';
    }
  }
  if (!stem.ends_with('_')) stem += '_';
  const bool isUsable =
      stem[0] != '_' && !isDigit(stem[0]) && !stem.starts_with("kz_") && !stem.starts_with("KZ_");
  return fmt::format("{}{}{}", isUsable ? "" : "z", stem, suffix);
}

std::string stringLiteral(std::string_view bytes) {
  std::string text = "\"";
  size_t lineStart = 0;
  for (const char byte : bytes) {
    if (text.size() - lineStart > kLongestStringLine) {
      text += "\"\n    \"";
      lineStart = text.size();
    }
    // Two question marks could start a trigraph.
    if (byte == '"' || byte == '\\' || (byte == '?' && text.ends_with('?'))) {
      text += {'\\', byte};
    } else if (byte == '\n') {
      text += "\\n";
    } else if (isControl(byte) || static_cast<uint8_t>(byte) > '~') {
      text += fmt::format("\\{:03o}", static_cast<uint8_t>(byte));
    } else {
      text += byte;
    }
  }
  return text + '"';
}

void Writer::addLine(std::string_view statement) {
  text_.append(kIndent * depth_, ' ').append(statement) += '\n';
}

void Writer::open(std::string_view head) {
  line("{}{}{{", head, head.empty() ? "" : " ");
  ++depth_;
}

void Writer::close() {
  --depth_;
  addLine("}");
}

void Writer::insertLabel(size_t position, std::string_view label) {
  text_.insert(position, fmt::format("{}{}:;\n", std::string(kIndent * (depth_ - 1), ' '), label));
}

bool Writer::retract(std::string_view statement) {
  const std::string last = fmt::format("\n{}{}\n", std::string(kIndent * depth_, ' '), statement);
  if (!text_.ends_with(last)) return false;
  text_.resize(text_.size() - last.size() + 1);
  return true;
}

}  // namespace kzig::codegen::c
