#include "support/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace kzig {
namespace {

bool isSameLetter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// How many bytes must be added, removed, replaced or swapped with a neighbour to turn `from` into `to`.
size_t editCount(std::string_view from, std::string_view to) {
  // `row[j]` is the count from the first `i` bytes of `from` to the first `j` of `to`.
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> twoAbove = row;
  for (size_t i = 1; i <= from.size(); ++i) {
    twoAbove.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      const size_t replacing = above[j - 1] + (isSameLetter(from[i - 1], to[j - 1]) ? 0 : 1);
      row[j] = std::min({replacing, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && isSameLetter(from[i - 1], to[j - 2]) && isSameLetter(from[i - 2], to[j - 1]))
        row[j] = std::min(row[j], twoAbove[j - 2] + 1);
    }
  }
  return row.back();
}

size_t sharedStart(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b, isSameLetter).in1 - a.begin();
}

}  // namespace

std::optional<std::string_view> closestName(std::string_view name,
                                            std::span<const std::string_view> candidates) {
  std::optional<std::string_view> closest;
  size_t fewestEdits = name.size() / 3;
  for (const std::string_view candidate : candidates) {
    const size_t edits = editCount(name, candidate);
    if (edits > fewestEdits) continue;
    if (closest && edits == fewestEdits && sharedStart(name, candidate) <= sharedStart(name, *closest))
      continue;
    closest = candidate;
    fewestEdits = edits;
  }
  return closest;
}

std::string didYouMean(std::string_view name, std::span<const std::string_view> candidates) {
  const std::optional<std::string_view> closest = closestName(name, candidates);
  return closest ? fmt::format(" (did you mean '{}'?)", *closest) : "";
}

}  // namespace kzig
