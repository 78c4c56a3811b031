#include "codegen/wgsl/helpers.h"

#include <algorithm>

#include "support/format.h"

namespace kzig::codegen::wgsl {
namespace {

/// The identifier after a paragraph's first keyword, or nothing if the paragraph is only a comment.
std::string_view declaredName(std::string_view paragraph) {
  while (paragraph.starts_with("//")) {
    const size_t end = paragraph.find('\n');
    if (end == std::string_view::npos) return {};
    paragraph.remove_prefix(end + 1);
  }
  paragraph.remove_prefix(paragraph.find(' ') + 1);
  return paragraph.substr(0, paragraph.find_first_of("(: "));
}

/// `min` for `min_u32`; nothing for a helper that stands in for no builtin.
std::string_view builtinOf(std::string_view helper) {
  const size_t split = helper.rfind('_');
  if (split == std::string_view::npos || !isPredeclared(helper.substr(split + 1))) return {};
  return isPredeclared(helper.substr(0, split)) ? helper.substr(0, split) : std::string_view();
}

}  // namespace

Helpers::Helpers(Scope& scope, std::set<std::string> entryPoints)
    : scope_(scope), entryPoints_(std::move(entryPoints)) {
  std::string_view rest = helperSource();
  while (!rest.empty()) {
    const std::string_view paragraph = rest.substr(0, std::min(rest.find("\n\n"), rest.size() - 1));
    rest.remove_prefix(std::min(paragraph.size() + 2, rest.size()));
    const std::string_view name = declaredName(paragraph);
    if (!name.empty()) helpers_.emplace(name, Helper{paragraph, scope.declare(name)});
  }
}

std::string Helpers::use(std::string_view identifier) {
  const auto found = helpers_.find(identifier);
  if (found == helpers_.end()) return std::string(identifier);
  Helper& helper = found->second;
  if (std::string builtin(builtinOf(identifier)); !builtin.empty() && !entryPoints_.contains(builtin))
    return builtin;
  if (!std::exchange(helper.isUsed, true)) {
    const std::string text =
        replaceIdentifiers(helper.source, [&](std::string_view word) { return use(word); });
    text_ += fmt::format("\n{}\n", text);
  }
  return helper.name;
}

std::string Helpers::useFor(std::string_view helper, const std::string& array, std::string_view cell) {
  const auto generic = helpers_.find(helper);
  std::string& name = copies_[{generic->first, array}];
  if (!name.empty()) return name;
  name = scope_.declare(fmt::format("{}_{}", helper, array));
  const std::string text = replaceIdentifiers(generic->second.source, [&](std::string_view word) {
    if (word == helper) return name;
    if (word == "ARRAY") return array;
    if (word == "CELL") return std::string(cell);
    // A local name must not hide the array.
    return word == array ? array + "_" : use(word);
  });
  text_ += fmt::format("\n{}\n", text);
  return name;
}

}  // namespace kzig::codegen::wgsl
