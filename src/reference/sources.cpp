#include "reference/sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "reference/embedded.h"
#include "reference/gpu_names.h"
#include "reference/markdown.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/split_join.h"
#include "support/text.h"
#include "syntax/token.h"
#include "zir/zir.h"

namespace kzig::reference {
namespace {

using syntax::TokenKind;
using zir::BuiltinTrait;

struct Builtin {
  std::string_view name;
  /// As in builtins.def.
  std::string_view arguments;
  BuiltinTrait trait;
};

constexpr Builtin kBuiltins[] = {
#define ZIR_BUILTIN(name, spelling, arguments, trait) {spelling, arguments, BuiltinTrait::trait},
#define ZIR_SPECIAL_BUILTIN(spelling, arguments, op) {spelling, arguments, BuiltinTrait::plain},
#include "zir/builtins.def"
};

[[noreturn]] void fail(const Entry& entry, std::string_view problem) {
  throw Failure(fmt::format("{}: the entry for '{}' {}", entry.origin, entry.name, problem));
}

void readEmbedded(const embedded::File& file, Page& page) {
  readMarkdown(SourceFile(std::string(file.name), std::string(file.text)), page);
}

Page readTopics(const std::string& folder) {
  Page page;
  if (folder.empty()) {
    for (const embedded::File& file : embedded::kSources) readEmbedded(file, page);
    return page;
  }
  if (!isDirectory(folder)) throw Failure(fmt::format("'{}' is not a folder", folder));
  for (const std::string& path : filesBelow(folder)) {
    if (!isDigit(fileNameOf(path).front()) || !path.ends_with(".md")) continue;
    readMarkdown(SourceFile(path, readFile(path)), page);
  }
  return page;
}

/// A letter for each parameter: `c` if it is `comptime`, `*` for `...`, and otherwise `v`.
std::string parameterLetters(const std::string& signature) {
  const std::vector<TokenKind> kinds = syntax::tokenize(signature).kinds;
  std::string letters;
  int depth = 0;
  bool startsParameter = false;
  for (const TokenKind kind : kinds) {
    if (kind == TokenKind::r_paren && --depth == 0) break;
    if (startsParameter)
      letters += kind == TokenKind::kw_comptime ? 'c' : kind == TokenKind::ellipsis ? '*' : 'v';
    if (kind == TokenKind::l_paren) ++depth;
    startsParameter = depth == 1 && (kind == TokenKind::l_paren || kind == TokenKind::comma);
  }
  return letters;
}

void checkSignature(const Entry& entry, const Builtin& builtin) {
  if (entry.blocks.empty() || !entry.blocks.front().text.starts_with(entry.name + '(')) {
    fail(entry, "must start with its signature");
  }
  std::string expected(builtin.arguments);
  std::ranges::replace(expected, 't', 'v');
  if (parameterLetters(entry.blocks.front().text) != expected) {
    fail(entry, fmt::format("has parameters that disagree with \"{}\" in builtins.def", builtin.arguments));
  }
}

/// What follows the signature.
void checkParts(const Entry& entry) {
  const auto isParagraph = [&](size_t index) {
    return index < entry.blocks.size() && entry.blocks[index].kind == Block::Kind::paragraph;
  };
  if (!isParagraph(1) || !entry.blocks[1].prose.front().text.starts_with("Targets: ")) {
    fail(entry, "must name its targets after 'Targets: '");
  }
  if (!isParagraph(2)) fail(entry, "must give its meaning after its targets");
  if (std::ranges::count(entry.blocks, Block::Kind::command, &Block::kind) == 0) {
    fail(entry, "has no example with a command");
  }
}

std::string_view sentenceFor(BuiltinTrait trait) {
  switch (trait) {
    case BuiltinTrait::needs_result_type: return " Needs a result type.";
    case BuiltinTrait::needs_function: return " Only inside a function.";
    case BuiltinTrait::never_returns:
    case BuiltinTrait::plain: break;
  }
  return {};
}

void complete(Entry& entry, const Builtin& builtin) {
  checkSignature(entry, builtin);
  checkParts(entry);
  entry.blocks[1].prose.push_back({.text = std::string(sentenceFor(builtin.trait))});
}

void complete(Entry& entry, const GpuName& declared) {
  entry.blocks.insert(entry.blocks.begin(),
                      {.kind = Block::Kind::code, .text = declared.signature + '\n', .language = "zig"});
  checkParts(entry);
}

}  // namespace

Page readSources(const std::string& folder, const std::string& modules) {
  Page page = readTopics(folder);
  std::map<std::string_view, Entry*> unmatched;
  for (Entry* entry : entriesOf(page)) {
    if (!unmatched.emplace(entry->name, entry).second) fail(*entry, "is not the first for that name");
  }

  std::vector<std::string_view> missing;
  const auto match = [&](const auto& declared) {
    if (const auto found = unmatched.extract(declared.name)) return complete(*found.mapped(), declared);
    missing.push_back(declared.name);
  };
  const std::vector<GpuName> gpuNames = readGpuNames(modules);
  std::ranges::for_each(kBuiltins, match);
  std::ranges::for_each(gpuNames, match);

  if (!unmatched.empty()) fail(*unmatched.begin()->second, "names no builtin, and nothing public in 'gpu'");
  if (!missing.empty()) {
    throw Failure(fmt::format("{} has no entry for {}", folder.empty() ? "doc/reference" : folder,
                              join(missing, ", ")));
  }
  return page;
}

Page readFinishedPage() {
  Page page;
  readEmbedded(embedded::kFinishedPage, page);
  return page;
}

}  // namespace kzig::reference
