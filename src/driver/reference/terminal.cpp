#include "driver/reference/terminal.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/reference/highlight.h"
#include "support/split_join.h"

namespace kzig::driver::reference {
namespace {

constexpr size_t kColumns = 80;
constexpr std::string_view kCodeIndent = "    ";

/// The parameter of an SGR escape sequence.
std::string_view colorOf(Style style) {
  switch (style) {
    case Style::keyword: return "35";
    case Style::builtin: return "34";
    case Style::type: return "36";
    case Style::string: return "32";
    case Style::number: return "33";
    case Style::comment: return "2";
    case Style::prompt: return "1";
    case Style::failure: return "31";
    case Style::plain: break;
  }
  return {};
}

std::string paint(std::string_view text, Style style, const TerminalOptions& options) {
  if (!options.color || style == Style::plain) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", colorOf(style), text);
}

/// Fills lines with the words. The first line starts with `lead`, and the others with as many spaces.
std::string wrap(const std::vector<std::string>& words, std::string_view lead) {
  std::string text(lead);
  size_t column = lead.size();
  for (const std::string& word : words) {
    if (column > lead.size()) {
      const bool fits = column + 1 + word.size() <= kColumns;
      text += fits ? " " : '\n' + std::string(lead.size(), ' ');
      column = fits ? column + 1 : lead.size();
    }
    text += word;
    column += word.size();
  }
  return text + '\n';
}

/// A piece of code keeps its backticks, and is never broken.
std::vector<std::string> wordsOf(const std::vector<Span>& prose) {
  std::vector<std::string> words(1);
  for (const Span& span : prose) {
    if (span.isCode) {
      words.back() += fmt::format("`{}`", span.text);
      continue;
    }
    const std::vector<std::string_view> pieces = split(span.text, ' ');
    words.back() += pieces.front();
    words.insert(words.end(), pieces.begin() + 1, pieces.end());
  }
  return words;
}

std::string codeText(const Block& code, std::string_view indent, const TerminalOptions& options) {
  std::string painted;
  for (const auto [style, text] : highlight(code)) painted += paint(text, style, options);
  std::string text;
  for (const std::string_view line : linesOf(painted)) {
    text += fmt::format("{}{}\n", line.empty() ? "" : indent, line);
  }
  return text;
}

std::string entryText(const Entry& entry, const TerminalOptions& options) {
  std::string text = codeText(entry.blocks.front(), "", options);
  bool isInList = false;
  bool hidesStages = false;
  for (const Block& block : std::span(entry.blocks).subspan(1)) {
    if (!block.title.empty() && !options.showsStages) {
      hidesStages = true;
      continue;
    }
    const bool isItem = block.kind == Block::Kind::item;
    if (!isItem || !isInList) text += '\n';
    isInList = isItem;
    if (!block.title.empty()) text += paint(block.title + ':', Style::prompt, options) + '\n';
    text += block.kind == Block::Kind::code ? codeText(block, kCodeIndent, options)
                                            : wrap(wordsOf(block.prose), isItem ? "- " : "");
  }
  if (hidesStages) text += "\nAdd --stages to see the example's ZIR, AIR, and code for each GPU.\n";
  return text;
}

}  // namespace

std::string entriesForTerminal(const Page& page, const TerminalOptions& options) {
  std::vector<std::string> texts;
  for (const Topic& topic : page.topics) {
    for (const Entry& entry : topic.entries) texts.push_back(entryText(entry, options));
  }
  return join(texts, fmt::format("\n{}\n\n", std::string(kColumns, '-')));
}

std::string indexForTerminal(const Page& page, const TerminalOptions& options) {
  std::string text;
  for (const Topic& topic : page.topics) {
    std::vector<std::string> names;
    for (const Entry& entry : topic.entries) names.push_back(entry.name);
    text += fmt::format("{}\n{}\n", paint(topic.title, Style::prompt, options), wrap(names, "  "));
  }
  return text + "'kzig doc NAME' prints an entry, and 'kzig doc --html FILE' writes them all.\n";
}

}  // namespace kzig::driver::reference
