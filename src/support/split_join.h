#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kzig {

/// The pieces between separators, empty ones included, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// `pieces` is any range of strings.
template <typename Range>
std::string join(const Range& pieces, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& piece : pieces) {
    text.append(before).append(piece);
    before = separator;
  }
  return text;
}

}  // namespace kzig
