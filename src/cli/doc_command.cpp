// `kzig doc`: looks up entries of the builtin reference, or generates it.

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

#include "cli/commands.h"
#include "cli/report.h"
#include "compiler/directories.h"
#include "reference/examples.h"
#include "reference/html.h"
#include "reference/markdown.h"
#include "reference/sources.h"
#include "reference/terminal.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/spelling.h"

namespace kzig::cli {
namespace {

using reference::Page;
using Text = std::string_view;

struct DocFlags {
  std::vector<Text> names = {};
  bool showsStages = false;
  Color color = Color::automatic;
  std::string htmlPath = {};
  std::string markdownPath = {};
  std::string sourceFolder = {};
  bool onlyChecks = false;
  uint32_t jobs = std::thread::hardware_concurrency();

  bool writesFiles() const { return !htmlPath.empty() || !markdownPath.empty(); }
};

constexpr auto kFlags = std::to_array<Flag<DocFlags>>({
    {{"--stages", Takes::nothing, "", "Also print a GPU example's ZIR, AIR, and code for each target"},
     [](DocFlags& flags, Text /*none*/) { flags.showsStages = true; }},
    {{"--color", Takes::value, "auto|off|on", "Whether code is coloured"},
     [](DocFlags& flags, Text value) { flags.color = parseColor(value); }},
    {{"--html", Takes::value, "FILE", "Run the examples, and write the entries as one web page"},
     [](DocFlags& flags, Text value) { flags.htmlPath = value; }},
    {{"--markdown", Takes::value, "FILE", "The same, as Markdown"},
     [](DocFlags& flags, Text value) { flags.markdownPath = value; }},
    {{"--source", Takes::value, "DIR",
      "Take the entries from a copy of doc/reference, and run their examples"},
     [](DocFlags& flags, Text value) { flags.sourceFolder = value; }},
    {{"--check", Takes::nothing, "", "Only check that each builtin and each name of gpu has an entry"},
     [](DocFlags& flags, Text /*none*/) { flags.onlyChecks = true; }},
    {{"--jobs", Takes::value, "N", "How many examples to run at once"},
     [](DocFlags& flags, Text value) { flags.jobs = parseCount("--jobs", value); }},
});

DocFlags readFlags(Arguments& arguments) {
  DocFlags flags;
  while (!arguments.empty()) {
    if (!arguments.takeFlag(kFlags, flags)) flags.names.push_back(arguments.takePositional());
  }
  return flags;
}

/// `sizeOf` for `@sizeOf`, and `shape` for `gpu.testing.shape`.
Text bareName(Text name) { return name.substr(name.find_last_of("@.") + 1); }

/// The entries that the user's word stands for. One with no `@` or `.` may stand for several.
std::vector<Text> lookUp(Text word, const std::vector<Text>& names) {
  std::vector<Text> found;
  std::ranges::copy_if(names, std::back_inserter(found),
                       [&](Text name) { return name == word || bareName(name) == word; });
  if (!found.empty()) return found;

  // The closest of all may lie on the other side of the prefix, as `gpu.barrier` does for `@barrier`.
  std::vector<Text> bareNames;
  std::ranges::transform(names, std::back_inserter(bareNames), bareName);
  std::vector<Text> candidates;
  if (const auto closest = closestName(bareName(word), bareNames)) {
    std::ranges::copy_if(names, std::back_inserter(candidates),
                         [&](Text name) { return bareName(name) == closest; });
  }
  if (candidates.empty()) throw Failure(fmt::format("no entry for '{}'; 'kzig doc' lists them", word));
  throw Failure(fmt::format("no entry for '{}' (did you mean '{}'?)", word,
                            closestName(word, candidates).value_or(candidates.front())));
}

void keepNamed(Page& page, const std::vector<Text>& words) {
  std::vector<std::string> wanted;
  for (const Text word : words) {
    for (const Text name : lookUp(word, entryNames(page))) wanted.emplace_back(name);
  }
  keepOnly(page, wanted);
}

void writeFiles(const Page& page, const DocFlags& flags) {
  FileBatch files;
  if (!flags.htmlPath.empty()) files.add(flags.htmlPath, writeHtml(page));
  if (!flags.markdownPath.empty()) files.add(flags.markdownPath, writeMarkdown(page));
  files.commit();
}

}  // namespace

int docCommand(Arguments& arguments) {
  const DocFlags flags = readFlags(arguments);
  // A look-up takes the examples' output from the last time that the page was generated, and so runs nothing.
  const bool generates = flags.writesFiles() || !flags.sourceFolder.empty() || flags.onlyChecks;
  Page page = generates ? reference::readSources(flags.sourceFolder, compiler::findLibraries({}).kzig)
                        : reference::readFinishedPage();
  if (flags.onlyChecks) return 0;

  const reference::TerminalOptions terminal = {.color = usesColor(flags.color, STDOUT_FILENO),
                                               .showsStages = flags.showsStages};
  if (flags.names.empty() && !flags.writesFiles()) {
    printResult(indexForTerminal(page, terminal));
    return 0;
  }
  if (!flags.names.empty()) keepNamed(page, flags.names);
  if (generates) runExamples(page, std::max(flags.jobs, 1U));
  if (flags.writesFiles()) {
    writeFiles(page, flags);
  } else {
    printResult(entriesForTerminal(page, terminal));
  }
  return 0;
}

std::vector<FlagSection> docFlagSections() { return {sectionOf("Reference", kFlags)}; }

std::vector<std::string_view> docChoices(std::string_view /*target*/) {
  static const Page page = reference::readFinishedPage();
  return entryNames(page);
}

}  // namespace kzig::cli
