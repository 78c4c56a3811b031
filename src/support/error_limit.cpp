#include "support/error_limit.h"

#include <fmt/core.h>

#include <algorithm>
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

}  // namespace

void limitErrors(std::vector<Diagnostic>& errors) {
  if (errors.size() > kMaxErrors) {
    std::ranges::stable_sort(errors, {}, [](const Diagnostic& error) {
      const SourceFile* file = error.where.file;
      return std::pair(file != nullptr ? std::string_view(file->path()) : "", error.where.caret);
    });
  }
  limit(errors, "errors");
  for (Diagnostic& error : errors) limit(error.notes, "notes");
}

}  // namespace kzig
