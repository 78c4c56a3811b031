#include "support/failure.h"

#include <fmt/core.h>

#include <unordered_map>
#include <utility>

namespace kzig {

Diagnostics::Diagnostics(std::vector<Diagnostic> items) : items_(std::move(items)) {
  std::unordered_map<const SourceFile*, const SourceFile*> copies;
  const auto detach = [&](SourceSpan& span) {
    if (span.file == nullptr) return;
    const SourceFile*& copy = copies[span.file];
    if (copy == nullptr) copy = files_.emplace_back(std::make_shared<SourceFile>(*span.file)).get();
    span.file = copy;
  };
  for (Diagnostic& item : items_) {
    detach(item.where);
    for (Note& note : item.notes) detach(note.where);
    for (Reference& reference : item.references) detach(reference.where);
  }
}

Failure::Failure(std::vector<Diagnostic> errors, std::string appendix)
    : std::runtime_error(errors.at(0).message),
      diagnostics_(std::move(errors)),
      appendix_(std::move(appendix)) {}

Failure Failure::about(std::string_view symbol, const std::string& message) {
  Failure failure(message);
  failure.symbol_ = symbol;
  return failure;
}

std::string Failure::render(const RenderOptions& options) const {
  if (isBare()) return fmt::format("error: {}\n", what());
  std::string text;
  for (const Diagnostic& error : diagnostics()) text += kzig::render(error, options);
  return text + appendix_;
}

}  // namespace kzig
