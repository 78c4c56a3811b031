#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kzig {

/// Both count from 1; the column counts bytes.
struct LineColumn {
  uint32_t line;
  uint32_t column;
};

/// The text of one file. Everything else refers to places in it by byte offset.
class SourceFile {
 public:
  /// `path` is as messages show it. A leading byte order mark is dropped from `text`.
  SourceFile(std::string path, std::string text);

  const std::string& path() const { return path_; }

  /// A NUL byte follows the last character.
  std::string_view text() const { return text_; }

  LineColumn lineColumn(uint32_t offset) const;

  /// The line that holds `offset`, without its line ending.
  std::string_view lineAt(uint32_t offset) const;

 private:
  std::string path_;
  std::string text_;
  /// Built on first use, which most files never see.
  mutable std::vector<uint32_t> lineStarts_;
};

/// The bytes that a message underlines, and the one that gets the caret. `file` is null if there are none.
struct SourceSpan {
  const SourceFile* file = nullptr;
  uint32_t begin = 0;
  uint32_t caret = 0;
  uint32_t end = 0;
};

}  // namespace kzig
