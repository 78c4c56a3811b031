#include "reference/terminal.h"

#include <fmt/core.h>

#include <algorithm>

#include "reference/highlight.h"
#include "support/split_join.h"

namespace kzig::reference {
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

bool isListing(const Block& block) { return !block.title.empty(); }

std::string codeText(const Block& code, std::string_view indent, const TerminalOptions& options) {
  std::string painted;
  for (const auto [style, text] : highlight(code)) painted += paint(text, style, options);
  std::string text;
  for (const std::string_view line : linesOf(painted)) {
    text += fmt::format("{}{}\n", line.empty() ? "" : indent, line);
  }
  return text;
}

std::string blocksText(std::span<const Block> blocks, const TerminalOptions& options) {
  std::string text;
  bool isInList = false;
  for (const Block& block : blocks) {
    if (isListing(block) && !options.showsStages) continue;
    const bool isItem = block.kind == Block::Kind::item;
    if (!isItem || !isInList) text += '\n';
    isInList = isItem;
    if (isListing(block)) text += paint(block.title + ':', Style::prompt, options) + '\n';
    text += block.kind == Block::Kind::code ? codeText(block, kCodeIndent, options)
                                            : wrap(wordsOf(block.prose), isItem ? "- " : "");
  }
  return text;
}

/// What the topic says of all its entries follows, since the reader does not have the rest of the page.
std::string entryText(const Entry& entry, const Topic& topic, const TerminalOptions& options) {
  std::string text = codeText(entry.blocks.front(), "", options);
  text += blocksText(std::span(entry.blocks).subspan(1), options);
  if (!options.showsStages && std::ranges::any_of(entry.blocks, isListing)) {
    text += "\nAdd --stages to see the example's ZIR, AIR, and code for each GPU.\n";
  }
  if (topic.introduction.empty()) return text;
  return text + '\n' + paint(topic.title + ':', Style::prompt, options) +
         blocksText(topic.introduction, options);
}

}  // namespace

std::string entriesForTerminal(const Page& page, const TerminalOptions& options) {
  std::vector<std::string> texts;
  for (const Topic& topic : page.topics) {
    for (const Entry& entry : topic.entries) texts.push_back(entryText(entry, topic, options));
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

}  // namespace kzig::reference
