#include "reference/page.h"

#include <algorithm>

#include "support/split_join.h"

namespace kzig::reference {

std::vector<Entry*> entriesOf(Page& page) {
  std::vector<Entry*> entries;
  for (Topic& topic : page.topics) {
    for (Entry& entry : topic.entries) entries.push_back(&entry);
  }
  return entries;
}

std::vector<std::string_view> entryNames(const Page& page) {
  std::vector<std::string_view> names;
  for (const Topic& topic : page.topics) {
    for (const Entry& entry : topic.entries) names.push_back(entry.name);
  }
  return names;
}

void keepOnly(Page& page, const std::vector<std::string>& names) {
  for (Topic& topic : page.topics) {
    std::erase_if(topic.entries,
                  [&](const Entry& entry) { return std::ranges::count(names, entry.name) == 0; });
  }
  std::erase_if(page.topics, [](const Topic& topic) { return topic.entries.empty(); });
}

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  for (std::string_view& line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

}  // namespace kzig::reference
