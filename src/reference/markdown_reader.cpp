#include <fmt/core.h>
#include <md4c.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "reference/markdown.h"
#include "support/failure.h"

namespace kzig::reference {
namespace {

constexpr std::string_view kFence = "```";

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

bool isCommand(std::string_view line) {
  return line.starts_with("$ ") || line.starts_with("! ") || line.starts_with("% ");
}

/// Builds the page from md4c's events. Markup that the page has no form for stays as it was written.
class Reader {
 public:
  Reader(const SourceFile& file, Page& page) : file_(file), source_(file.text()), page_(page) {}

  void readAll() {
    const MD_PARSER parser = {.flags = MD_FLAG_NOHTML | MD_FLAG_NOINDENTEDCODEBLOCKS,
                              .enter_block = callback<&Reader::enterBlock>,
                              .leave_block = callback<&Reader::leaveBlock>,
                              .enter_span = callback<&Reader::crossSpan>,
                              .leave_span = callback<&Reader::crossSpan>,
                              .text = [](MD_TEXTTYPE type, const char* text, MD_SIZE size, void* reader) {
                                return callback<&Reader::addText>(type, std::string_view(text, size), reader);
                              }};
    md_parse(source_.data(), source_.size(), &parser, this);
    if (error_) std::rethrow_exception(error_);
  }

 private:
  /// No exception may pass through C.
  template <auto kMethod, typename Type, typename Detail>
  static int callback(Type type, Detail detail, void* self) {
    Reader& reader = *static_cast<Reader*>(self);
    try {
      (reader.*kMethod)(type, detail);
    } catch (...) {
      reader.error_ = std::current_exception();
    }
    return reader.error_ ? -1 : 0;
  }

  std::string originAt(size_t offset) const {
    return fmt::format("{}:{}", file_.path(), file_.lineColumn(offset).line);
  }

  size_t endOfLine(size_t offset) const {
    return std::min(source_.find_first_of("\r\n", offset), source_.size());
  }

  void enterBlock(MD_BLOCKTYPE type, void* detail) {
    if (type != MD_BLOCK_P) endBlock();
    if (type == MD_BLOCK_H) level_ = static_cast<const MD_BLOCK_H_DETAIL*>(detail)->level;
    if (type != MD_BLOCK_CODE) return;
    const MD_ATTRIBUTE& info = static_cast<const MD_BLOCK_CODE_DETAIL*>(detail)->info;
    const size_t opening = std::min(source_.find(kFence, read_), source_.size());
    read_ = endOfLine(opening);
    block_ = {.kind = Block::Kind::code,
              .language = std::string(info.text, info.text + info.size),
              .title = std::exchange(listingTitle_, {}),
              .origin = originAt(opening)};
  }

  void leaveBlock(MD_BLOCKTYPE type, void* /*detail*/) {
    if (type == MD_BLOCK_CODE) {
      const size_t closing = source_.find(kFence, read_);
      if (closing == std::string_view::npos)
        throw Failure(fmt::format("{}: this code has no closing '{}'", block_.origin, kFence));
      read_ = endOfLine(closing);
    }
    endBlock();
  }

  /// The writers make their own links within the page.
  void crossSpan(MD_SPANTYPE type, void* detail) {
    const MD_ATTRIBUTE* link =
        type == MD_SPAN_A ? &static_cast<const MD_SPAN_A_DETAIL*>(detail)->href : nullptr;
    const bool isOwnLink = link != nullptr && link->size != 0 && link->text[0] == '#';
    if (type != MD_SPAN_CODE && !isOwnLink) hasMarkup_ = true;
  }

  void addText(MD_TEXTTYPE type, std::string_view text) {
    // Line breaks and indentation are not handed over from the source.
    const size_t offset =
        reinterpret_cast<uintptr_t>(text.data()) - reinterpret_cast<uintptr_t>(source_.data());
    const bool isInSource = offset < source_.size();
    if (block_.kind == Block::Kind::code) {
      block_.text += text;
    } else if (type == MD_TEXT_SOFTBR || type == MD_TEXT_BR) {
      restoreMarkup(endOfLine(read_));
      isAtLineStart_ = true;
    } else {
      if (isInSource && std::exchange(isAtLineStart_, false)) beginLine(offset);
      if (isInSource && offset < read_) return;
      if (isInSource) restoreMarkup(offset);
      addProse(text, type == MD_TEXT_CODE);
    }
    if (isInSource) read_ = offset + text.size();
  }

  /// Takes whole the lines that are no prose.
  void beginLine(size_t offset) {
    std::string_view line = trimmed(file_.lineAt(offset), " \t");
    read_ = line.data() - source_.data();
    if (isCommand(line) || line.starts_with(kListingStart) || line == kListingEnd) {
      endBlock();
      isAtLineStart_ = false;
      read_ = endOfLine(offset);
      if (isCommand(line))
        add({.kind = Block::Kind::command, .text = std::string(line), .origin = originAt(offset)});
      if (!line.starts_with(kListingStart)) return;
      line.remove_prefix(kListingStart.size());
      listingTitle_ = line.substr(0, line.rfind(kListingTitleEnd));
    } else if (!block_.prose.empty()) {
      addProse(" ", false);
    } else {
      const bool isItem = line.starts_with("- ");
      block_ = {.kind = isItem ? Block::Kind::item : Block::Kind::paragraph, .origin = originAt(offset)};
      read_ += isItem ? 2 : 0;
      read_ += level_ != 0 ? level_ + 1 : 0;
      // Such as the number of an item.
      hasMarkup_ |= line.find_first_of("\\`[") != 0 && !isItem && level_ == 0;
    }
  }

  void restoreMarkup(size_t end) {
    if (std::exchange(hasMarkup_, false) && end > read_)
      addProse(trimmed(source_.substr(read_, end - read_), "`\\"), false);
  }

  void addProse(std::string_view text, bool isCode) {
    if (text.empty()) return;
    if (block_.prose.empty() || block_.prose.back().isCode != isCode)
      block_.prose.push_back({.isCode = isCode});
    block_.prose.back().text += text;
  }

  void endBlock() {
    if (!block_.prose.empty()) restoreMarkup(endOfLine(read_));
    hasMarkup_ = false;
    isAtLineStart_ = true;
    Block block = std::exchange(block_, {});
    if (const unsigned level = std::exchange(level_, 0); level != 0) return addHeading(level, block);
    if (block.kind == Block::Kind::code || !block.prose.empty()) add(std::move(block));
  }

  void addHeading(unsigned level, const Block& heading) {
    std::string title;
    for (const Span& span : heading.prose) title += span.text;
    if (level == 1) {
      page_.title = std::move(title);
    } else if (level == 2) {
      page_.topics.push_back({.title = std::move(title)});
    } else {
      if (page_.topics.empty())
        throw Failure(fmt::format("{}: an entry must follow a topic", heading.origin));
      page_.topics.back().entries.push_back({.name = std::move(title), .origin = heading.origin});
    }
  }

  /// The block belongs to the latest heading.
  void add(Block block) {
    if (page_.topics.empty()) return page_.introduction.push_back(std::move(block));
    Topic& topic = page_.topics.back();
    (topic.entries.empty() ? topic.introduction : topic.entries.back().blocks).push_back(std::move(block));
  }

  const SourceFile& file_;
  std::string_view source_;
  Page& page_;
  std::exception_ptr error_;

  /// The source has been taken up to this offset.
  size_t read_ = 0;
  Block block_ = {};
  /// Of the heading that is being read; else 0.
  unsigned level_ = 0;
  bool isAtLineStart_ = true;
  /// Whether md4c has dropped marks since `read_` that the page shows.
  bool hasMarkup_ = false;
  std::string listingTitle_;
};

}  // namespace

void readMarkdown(const SourceFile& file, Page& page) { Reader(file, page).readAll(); }

}  // namespace kzig::reference
