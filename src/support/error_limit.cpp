#include "support/error_limit.h"

#include <fmt/core.h>

#include <map>
#include <utility>

namespace kzig {
namespace {

template <typename Message>
void limit(std::vector<Message>& messages, std::string_view plural) {
  if (messages.size() <= kMaxErrors) return;
  messages.resize(kMaxErrors + 1);
  messages.back() = {messages.back().where,
                     fmt::format("too many {}; only the first {} are shown", plural, kMaxErrors)};
}

/// Errors at one position keep their order.
void sortByPosition(std::vector<Diagnostic>& errors) {
  std::multimap<std::pair<std::string_view, uint32_t>, Diagnostic> sorted;
  for (Diagnostic& error : errors) {
    const std::string_view path =
        error.where.file != nullptr ? std::string_view(error.where.file->path()) : "";
    const uint32_t caret = error.where.caret;
    sorted.emplace(std::pair(path, caret), std::move(error));
  }
  errors.clear();
  for (auto& [position, error] : sorted) errors.push_back(std::move(error));
}

}  // namespace

void limitErrors(std::vector<Diagnostic>& errors) {
  if (errors.size() > kMaxErrors) sortByPosition(errors);
  limit(errors, "errors");
  for (Diagnostic& error : errors) limit(error.notes, "notes");
}

}  // namespace kzig
