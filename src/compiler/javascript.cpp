/// The module is its description and its WGSL, and then the files of javascript/parts that it needs, joined
/// into one scope.

#include "compiler/javascript.h"

#include <algorithm>

#include "compiler/javascript/description.h"
#include "compiler/javascript/embedded.h"
#include "compiler/javascript/interface.h"
#include "support/format.h"
#include "support/split_join.h"

namespace kzig::compiler {
namespace {

using javascript::embedded::File;

/// The part whose exports are the module's.
constexpr std::string_view kEntry = "/index.js";

/// The other parts may name what is left out, but only where this module never goes.
bool isNeeded(const File& part, const abi::ModuleInfo& info) {
  const auto showsFloat = [](const std::string& text) { return text.find("{f") != std::string::npos; };
  if (part.name.ends_with("/globals.js")) return !javascript::visibleGlobals(info).empty();
  if (part.name.ends_with("/status.js")) return javascript::hasReports(info);
  if (part.name.ends_with("/format.js")) return info.hasStatusBlock;
  if (part.name.ends_with("/decimal.js")) return std::ranges::any_of(info.templates, showsFloat);
  return true;
}

/// Without its imports, each of which is one line. Only the entry keeps its exports.
std::string bodyOf(const File& part) {
  constexpr std::string_view kExport = "export ";
  std::string body;
  for (std::string_view line : split(part.text, '\n')) {
    if (line.starts_with("import ") || (line.empty() && body.ends_with("\n\n"))) continue;
    if (line.starts_with(kExport) && !part.name.ends_with(kEntry)) line.remove_prefix(kExport.size());
    body.append(line) += '\n';
  }
  return body;
}

}  // namespace

std::string toJavaScript(const abi::ModuleInfo& info, std::string_view code) {
  std::string text = fmt::format(
      "// Kernels for WebGPU, and the code that launches them. Written by kzig.\n\n{}\nconst source = "
      "{};\n\n",
      javascript::describe(info), javascript::quoteLines(code));
  for (const File& part : javascript::embedded::kParts) {
    if (isNeeded(part, info)) text += bodyOf(part);
  }
  text.pop_back();
  return text;
}

}  // namespace kzig::compiler
