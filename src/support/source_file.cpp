#include "support/source_file.h"

#include <algorithm>
#include <utility>

#include "support/bug.h"

namespace kzig {

SourceFile::SourceFile(std::string path, std::string text) : path_(std::move(path)), text_(std::move(text)) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text_.starts_with(kByteOrderMark)) text_.erase(0, kByteOrderMark.size());
  invariant(text_.size() < UINT32_MAX, "a source is too large for 32-bit offsets");
}

LineColumn SourceFile::lineColumn(uint32_t offset) const {
  if (lineStarts_.empty()) {
    lineStarts_.push_back(0);
    for (size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
      lineStarts_.push_back(static_cast<uint32_t>(at + 1));
    }
  }
  const auto next = std::ranges::upper_bound(lineStarts_, offset);
  return {static_cast<uint32_t>(next - lineStarts_.begin()), offset - next[-1] + 1};
}

std::string_view SourceFile::lineAt(uint32_t offset) const {
  const uint32_t number = lineColumn(offset).line;
  const size_t start = lineStarts_[number - 1];
  const size_t end = number < lineStarts_.size() ? lineStarts_[number] - 1 : text_.size();
  std::string_view line = text().substr(start, end - start);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace kzig
