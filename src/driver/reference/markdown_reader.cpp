#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "driver/reference/markdown.h"
#include "support/bug.h"

namespace kzig::driver::reference {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

bool takePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Takes `name` in backticks, or that as the text of a link within the page. The writers make their own
/// links.
bool takeCode(std::string_view& text, std::string_view& code) {
  std::string_view rest = text;
  const bool isLink = takePrefix(rest, "[");
  if (!takePrefix(rest, "`")) return false;
  const size_t length = rest.find('`');
  if (length == kNotFound || length == 0) return false;
  code = rest.substr(0, length);
  rest.remove_prefix(length + 1);
  if (isLink) {
    if (!takePrefix(rest, "](#") || rest.find(')') == kNotFound) return false;
    rest.remove_prefix(rest.find(')') + 1);
  }
  text = rest;
  return true;
}

std::vector<Span> readProse(std::string_view text) {
  std::vector<Span> prose;
  while (!text.empty()) {
    if (std::string_view code; takeCode(text, code)) {
      prose.push_back({.text = std::string(code), .isCode = true});
      continue;
    }
    const bool isEscape =
        text.size() > 1 && text[0] == '\\' && std::ispunct(static_cast<uint8_t>(text[1])) != 0;
    if (isEscape) text.remove_prefix(1);
    if (prose.empty() || prose.back().isCode) prose.emplace_back();
    prose.back().text += text.front();
    text.remove_prefix(1);
  }
  return prose;
}

std::string readTitle(std::string_view text) {
  std::string title;
  for (const Span& span : readProse(text)) title += span.text;
  return title;
}

bool isCommand(std::string_view line) {
  return line.starts_with("$ ") || line.starts_with("! ") || line.starts_with("% ");
}

bool endsProse(std::string_view line) {
  return line.empty() || line.starts_with("```") || line.starts_with("- ") || line.starts_with('#') ||
         isCommand(line);
}

class Reader {
 public:
  Reader(const SourceFile& file, Page& page) : file_(file), page_(page), lines_(linesOf(file.text())) {}

  void readAll() {
    while (next_ < lines_.size()) {
      origin_ = fmt::format("{}:{}", file_.path(), next_ + 1);
      readFrom(takeLine());
    }
  }

 private:
  /// Without blanks at either end.
  std::string_view peekLine() const {
    const std::string_view line = lines_[next_];
    const size_t start = line.find_first_not_of(" \t");
    return start == kNotFound ? "" : line.substr(start, line.find_last_not_of(" \t") + 1 - start);
  }

  std::string_view takeLine() {
    const std::string_view line = peekLine();
    ++next_;
    return line;
  }

  void readFrom(std::string_view line) {
    if (line.empty() || line == kListingEnd) return;
    if (takePrefix(line, "# ")) {
      page_.title = readTitle(line);
    } else if (takePrefix(line, "## ")) {
      page_.topics.push_back({.title = readTitle(line)});
    } else if (takePrefix(line, "### ")) {
      if (page_.topics.empty()) throw UserError(fmt::format("{}: an entry must follow a topic", origin_));
      page_.topics.back().entries.push_back({.name = readTitle(line), .origin = origin_});
    } else if (takePrefix(line, kListingStart)) {
      listingTitle_ = line.substr(0, line.rfind(kListingTitleEnd));
    } else if (line.starts_with("```")) {
      readCode(line);
    } else if (isCommand(line)) {
      add({.kind = Block::Kind::command, .text = std::string(line)});
    } else {
      const Block::Kind kind = takePrefix(line, "- ") ? Block::Kind::item : Block::Kind::paragraph;
      std::string text(line);
      while (next_ < lines_.size() && !endsProse(peekLine())) text.append(" ").append(takeLine());
      add({.kind = kind, .prose = readProse(text)});
    }
  }

  void readCode(std::string_view opening) {
    const std::string_view fence = opening.substr(0, opening.find_first_not_of('`'));
    Block block = {.kind = Block::Kind::code,
                   .language = std::string(opening.substr(fence.size())),
                   .title = std::exchange(listingTitle_, {})};
    for (; next_ < lines_.size() && peekLine() != fence; ++next_)
      block.text.append(lines_[next_]).append("\n");
    if (next_ == lines_.size())
      throw UserError(fmt::format("{}: this code has no closing '{}'", origin_, fence));
    ++next_;
    add(std::move(block));
  }

  /// The block belongs to the latest heading.
  void add(Block block) {
    block.origin = origin_;
    if (page_.topics.empty()) return page_.introduction.push_back(std::move(block));
    Topic& topic = page_.topics.back();
    (topic.entries.empty() ? topic.introduction : topic.entries.back().blocks).push_back(std::move(block));
  }

  const SourceFile& file_;
  Page& page_;
  std::vector<std::string_view> lines_;
  size_t next_ = 0;
  /// Where the block that is being read starts.
  std::string origin_;
  std::string listingTitle_;
};

}  // namespace

void readMarkdown(const SourceFile& file, Page& page) { Reader(file, page).readAll(); }

}  // namespace kzig::driver::reference
