#include "reference/workshop.h"

#include <algorithm>
#include <functional>

#include "compiler/directories.h"
#include "support/pipe.h"
#include "support/text.h"

namespace kzig::reference {
namespace {

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

}  // namespace

Outcome capture(const std::string& folder, const std::vector<std::string>& command) {
  Outcome outcome;
  outcome.output =
      captureOutput([&](const std::string& pipe) { outcome.status = runProgram(command, {folder, pipe}); });
  return outcome;
}

std::string Workshop::addExample(std::string_view source, std::string_view origin) const {
  std::string name = fileNameOf(origin);
  std::ranges::replace_if(name, std::not_fn(isWordByte), '_');
  const std::string folder = root_.file(name);
  makeDirectories(folder);
  writeFile(joinPath(folder, kExampleFile), source);
  return folder;
}

Outcome Workshop::kzig(const std::string& folder, std::vector<std::string> arguments) const {
  if (arguments.front() != "ast-check") arguments.insert(arguments.begin() + 1, {"--cache-dir", ".cache"});
  arguments.insert(arguments.begin(), binaryPath());
  Outcome outcome = capture(folder, arguments);
  const compiler::Libraries libraries = compiler::findLibraries({});
  replaceAll(outcome.output, libraries.zig + '/', "lib/");
  replaceAll(outcome.output, libraries.kzig + '/', "lib/");
  return outcome;
}

}  // namespace kzig::reference
