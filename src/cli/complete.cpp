// `kzig complete`: the part of shell completion that knows the commands and flags. The scripts in
// src/packaging/completion only pass words to it.

#include <fmt/core.h>

#include <algorithm>

#include "cli/command_table.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "support/split_join.h"

namespace kzig::cli {
namespace {

using Words = std::span<const std::string_view>;

/// The words that `choices` make when they follow `prefix`.
struct Offer {
  std::vector<std::string_view> choices = {};
  std::string_view prefix = {};
};

/// The value of the last `-target`, or nothing.
std::string_view targetIn(Words words) {
  constexpr std::string_view kAttached = "-target=";
  std::string_view target;
  std::string_view previous;
  for (const std::string_view word : words) {
    if (previous == "-target") target = word;
    if (word.starts_with(kAttached)) target = word.substr(kAttached.size());
    previous = word;
  }
  return target;
}

std::vector<std::string_view> valuesOf(const FlagSyntax& flag, Words before) {
  if (flag.choices != nullptr) return flag.choices(targetIn(before));
  if (flag.placeholder.find('|') != std::string_view::npos) return split(flag.placeholder, '|');
  return {};
}

/// `before` is the words between `kzig` and `word`.
Offer offerFor(std::string_view word, Words before) {
  if (before.empty()) return {commandNames()};
  const Command* command = findCommand(before.front());
  if (command == nullptr || std::ranges::count(before, "--") != 0) return {};

  for (const FlagSyntax& flag : command->flags()) {
    const bool needsValue = flag.takes == Takes::value || flag.takes == Takes::attached_value;
    if (needsValue && before.back() == flag.name) return {valuesOf(flag, before)};
  }
  for (const FlagSyntax& flag : command->flags()) {
    const size_t prefixSize = flag.name.size() + (flag.takes == Takes::attached_value ? 0 : 1);
    if (flag.matches(word) && word.size() >= prefixSize)
      return {valuesOf(flag, before), word.substr(0, prefixSize)};
  }
  if (word.starts_with('-')) return {command->flagNames()};
  return command->operandChoices != nullptr ? Offer{command->operandChoices(targetIn(before))} : Offer{};
}

}  // namespace

int completeCommand(Arguments& arguments) {
  if (!arguments.empty() && arguments.peek() == "--") arguments.take();
  std::vector<std::string_view> before(arguments.rest().begin(), arguments.rest().end());
  std::string_view word;
  if (!before.empty()) {
    word = before.back();
    before.pop_back();
  }

  const Offer offer = offerFor(word, before);
  std::string lines;
  for (const std::string_view choice : offer.choices) {
    if (choice.starts_with(word.substr(offer.prefix.size())))
      lines += fmt::format("{}{}\n", offer.prefix, choice);
  }
  printResult(lines);
  return 0;
}

}  // namespace kzig::cli
