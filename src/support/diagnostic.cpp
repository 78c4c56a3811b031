#include "support/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.h"

namespace kzig {

namespace {

constexpr std::string_view kReset = "\x1b[0m";
constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kDim = "\x1b[2m";
constexpr std::string_view kRed = "\x1b[31m";
constexpr std::string_view kGreen = "\x1b[32m";
constexpr std::string_view kYellow = "\x1b[33m";
constexpr std::string_view kCyan = "\x1b[36m";

/// Of a longer source line, only this many bytes around the caret are shown.
constexpr size_t kLongestLine = 400;
constexpr std::string_view kEllipsis = "...";

bool continuesCharacter(char byte) { return (static_cast<uint8_t>(byte) & 0xc0) == 0x80; }

size_t countCharacters(std::string_view text) {
  return text.size() - static_cast<size_t>(std::ranges::count_if(text, continuesCharacter));
}

std::string positionOf(const SourceSpan& where) {
  const LineColumn position = where.file->lineColumn(where.caret);
  return fmt::format("{}:{}:{}", where.file->path(), position.line, position.column);
}

class Renderer {
 public:
  explicit Renderer(const RenderOptions& options) : options_(options) {}

  std::string run(const Diagnostic& diagnostic) && {
    message(diagnostic.where,
            diagnostic.isWarning ? "warning: " : "error: ", diagnostic.isWarning ? kYellow : kRed,
            diagnostic.message);
    excerpt(diagnostic.where);
    for (const Note& note : diagnostic.notes) {
      message(note.where, "note: ", kCyan, note.message);
      if (note.where.file != diagnostic.where.file || note.where.caret != diagnostic.where.caret) {
        excerpt(note.where);
      }
    }
    trace(diagnostic.references);
    return std::move(out_);
  }

 private:
  void style(std::string_view escape) {
    if (options_.color) out_ += escape;
  }

  void message(const SourceSpan& where, std::string_view severity, std::string_view color,
               std::string_view text) {
    const std::string position = where.file != nullptr ? positionOf(where) + ": " : "";
    style(kBold);
    out_ += position;
    style(color);
    out_ += severity;
    style(kReset);
    style(kBold);
    for (const char byte : text) {
      out_ += byte;
      if (byte == '\n') out_.append(position.size() + severity.size(), ' ');
    }
    out_ += '\n';
    style(kReset);
  }

  void excerpt(const SourceSpan& where) {
    if (where.file == nullptr) return;
    const std::string_view line = where.file->lineAt(where.caret);
    const size_t caret = std::min<size_t>(where.file->lineColumn(where.caret).column - 1, line.size());

    size_t from = line.size() > kLongestLine ? caret - std::min(caret, kLongestLine / 2) : 0;
    size_t to = std::min(line.size(), from + kLongestLine);
    while (from > 0 && from < caret && continuesCharacter(line[from])) ++from;
    while (to < line.size() && to > caret && continuesCharacter(line[to])) --to;

    const std::string_view cut = from > 0 ? kEllipsis : "";
    out_ += cut;
    for (const char byte : line.substr(from, to - from)) out_ += isControl(byte) ? ' ' : byte;
    out_ += to < line.size() ? kEllipsis : "";
    out_ += '\n';

    // Characters, not bytes, are counted, so that the marks stay under their text.
    const size_t begin = caret - std::min<size_t>(caret - from, where.caret - where.begin);
    const size_t end = std::min<size_t>(to, caret + (std::max(where.end, where.caret) - where.caret));
    out_.append(cut.size() + countCharacters(line.substr(from, begin - from)), ' ');
    style(kGreen);
    out_.append(countCharacters(line.substr(begin, caret - begin)), '~');
    out_ += '^';
    out_.append(std::max<size_t>(countCharacters(line.substr(caret, end - caret)), 1) - 1, '~');
    out_ += '\n';
    style(kReset);
  }

  void trace(const std::vector<Reference>& references) {
    const size_t shown = std::min<size_t>(references.size(), options_.referenceLimit);
    if (shown == 0) return;
    style(kReset);
    style(kDim);
    out_ += "referenced by:\n";
    for (size_t i = 0; i < shown; ++i) {
      const Reference& step = references[i];
      out_ += fmt::format("    {}{}\n", step.referrer,
                          step.where.file != nullptr ? ": " + positionOf(step.where) : "");
    }
    if (shown < references.size()) {
      out_ += fmt::format("    {} reference(s) hidden; use '-freference-trace={}' to see all references\n",
                          references.size() - shown, references.size());
    }
    style(kReset);
  }

  const RenderOptions& options_;
  std::string out_;
};

}  // namespace

std::string render(const Diagnostic& diagnostic, const RenderOptions& options) {
  return Renderer(options).run(diagnostic);
}

}  // namespace kzig
