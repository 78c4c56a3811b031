#include "runtime/fault.h"

#include <algorithm>
#include <deque>

#include "support/files.h"

namespace kzig::runtime {
namespace {

uint32_t offsetOf(std::string_view text, const SourcePlace& place) {
  size_t start = 0;
  for (uint32_t line = 1; line < place.line; ++line)
    start = std::min(text.find('\n', start), text.size()) + 1;
  return std::min(start + std::max(place.column, 1U) - 1, text.size());
}

/// Steps out of library code that was inlined, to the user's call of it.
const SourcePlace& usersPlace(const SourcePlace& place, const abi::Sources& sources) {
  if (place.caller == nullptr) return place;
  const bool isInLibrary = std::ranges::any_of(sources.libraryFolders, [&](const std::string& folder) {
    return canonicalPath(place.path).starts_with(canonicalPath(folder) + '/');
  });
  return isInLibrary ? usersPlace(*place.caller, sources) : place;
}

/// A file is shown under the name that compile errors give it.
std::optional<SourceFile> fileAt(const std::string& path, const abi::Sources& sources) {
  if (path.empty()) return std::nullopt;
  if (sources.unsaved && canonicalPath(sources.unsaved->path()) == canonicalPath(path))
    return sources.unsaved;
  const auto found =
      std::ranges::find_if(sources.paths, [&](const std::string& known) { return isSameFile(known, path); });
  if (found == sources.paths.end()) return std::nullopt;
  return SourceFile(*found, readFile(*found));
}

}  // namespace

Failure failureOf(const Fault& fault, const abi::Sources& sources) {
  std::deque<SourceFile> files;
  const auto spanOf = [&](const SourcePlace& innermost) -> SourceSpan {
    const SourcePlace& place = usersPlace(innermost, sources);
    std::optional<SourceFile> file = fileAt(place.path, sources);
    if (!file) return {};
    const uint32_t caret = offsetOf(file->text(), place);
    return {&files.emplace_back(std::move(*file)), caret, caret, caret};
  };
  Diagnostic error = {spanOf(fault.place), fault.message};
  for (const Fault& note : fault.notes) error.notes.push_back({spanOf(note.place), note.message});
  return Failure({std::move(error)});
}

}  // namespace kzig::runtime
