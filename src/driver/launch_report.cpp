#include "driver/launch_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <deque>

#include "support/files.h"

namespace kzig::driver {
namespace {

uint32_t offsetOf(std::string_view text, const device::SourcePlace& place) {
  size_t start = 0;
  for (uint32_t line = 1; line < place.line; ++line)
    start = std::min(text.find('\n', start), text.size()) + 1;
  return std::min(start + std::max(place.column, 1U) - 1, text.size());
}

/// Steps out of library code that was inlined, to the user's call of it.
const device::SourcePlace& usersPlace(const device::SourcePlace& place, const Libraries& libraries) {
  if (place.caller == nullptr) return place;
  const auto isIn = [&](const std::string& folder) {
    return canonicalPath(place.path).starts_with(canonicalPath(folder) + '/');
  };
  return isIn(libraries.zig) || isIn(libraries.kzig) ? usersPlace(*place.caller, libraries) : place;
}

}  // namespace

void showPrints(const device::Heard& heard) {
  printResult(heard.output);
  if (heard.dropped == 0) return;
  fmt::print(stderr, "warning: the log of {} MiB is full; prints dropped: {}{}\n",
             device::Listener::kLogBytes >> 20, heard.dropped, heard.isDroppedInexact ? " or more" : "");
}

void reportPanic(const Compilation& compilation, const device::Panic& panic,
                 std::span<const syntax::Location> sites) {
  const Diagnostic error = {
      panic.site < sites.size() ? sites[panic.site].span() : SourceSpan(),
      fmt::format("{} panicked: {}", device::itemText(panic.item, panic.group), panic.message)};
  report({&error, 1}, compilation.job().flags.report);
}

void failWithFault(const Compilation& compilation, const device::Fault& fault) {
  reportFault(compilation, fault);
  throw ErrorsReported();
}

void reportFault(const Compilation& compilation, const device::Fault& fault) {
  std::deque<SourceFile> files;
  // A file is shown under the name that compile errors give it.
  const auto spanOf = [&](const device::SourcePlace& innermost) -> SourceSpan {
    const device::SourcePlace& place = usersPlace(innermost, compilation.job().libraries);
    const auto input = std::ranges::find_if(
        compilation.inputs(), [&](const std::string& path) { return isSameFile(path, place.path); });
    if (input == compilation.inputs().end()) return {};
    const SourceFile& file = files.emplace_back(*input, readFile(*input));
    const uint32_t caret = offsetOf(file.text(), place);
    return {&file, caret, caret, caret};
  };
  Diagnostic error = {spanOf(fault.place), fault.message};
  for (const device::Fault& note : fault.notes) error.notes.push_back({spanOf(note.place), note.message});
  report({&error, 1}, compilation.job().flags.report);
}

}  // namespace kzig::driver
