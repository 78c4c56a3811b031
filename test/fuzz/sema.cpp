// Any file, with its tests, must give either errors or AIR that the verifier accepts.

#include "air/liveness.h"
#include "astgen/astgen.h"
#include "sema/analyze.h"
#include "source.h"
#include "target/builtin_module.h"
#include "target/query.h"

using namespace kzig;

namespace {

/// With Zig's own panic handlers, each input would take as long as a whole program.
constexpr const char* kRoot = R"(pub const panic = @import("std").debug.no_panic;)";

/// Most mutants fail here, which is much cheaper than starting Sema.
bool passesAstGen(const std::string& text) {
  const SourceFile source("input", text);
  std::vector<Diagnostic> errors;
  NameTable names;
  const auto tree = syntax::parse(source, syntax::Mode::zig, errors);
  return tree != nullptr && astgen::lower(*tree, names, errors) != nullptr;
}

sema::Module library(std::string name, std::string path) {
  return {.name = std::move(name), .rootPath = std::move(path), .isLibrary = true};
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr int kKeepOutOfCorpus = -1;
  fuzz::limitStack();
  const std::string text = fuzz::toText(data, size);
  if (!passesAstGen(text)) return kKeepOutOfCorpus;

  // For a GPU, Sema reads none of std's start-up code.
  static const Target target = resolveTarget({.triple = "amdgcn-amdhsa", .cpu = "gfx1100"});
  const sema::Module root = {.name = "root", .rootPath = "root.zig", .generatedSource = kRoot};
  // Seeds that come from the behaviour suite import its helpers.
  const sema::Module input = {
      .name = "input", .rootPath = BEHAVIOR_DIR "/input.zig", .generatedSource = text};
  sema::Module builtin = library("builtin", "builtin.zig");
  builtin.generatedSource = builtinSource({.target = target});
  const sema::Module standard = library("std", LIBRARY_DIR "/zig/std/std.zig");
  const sema::Module gpu = library("gpu", LIBRARY_DIR "/modules/gpu.zig");
  const sema::Module compilerRt = library("compiler_rt", LIBRARY_DIR "/zig/compiler_rt.zig");
  sema::Module runtime = library("runtime", LIBRARY_DIR "/modules/runtime.zig");
  runtime.dependencies = {{"compiler_rt", &compilerRt}};

  NameTable names;
  Pool pool(target, names);
  const sema::Analysis analysis(pool, {.root = &root,
                                       .standard = &standard,
                                       .builtin = &builtin,
                                       .gpu = &gpu,
                                       .runtime = &runtime,
                                       .tested = &input,
                                       .verifies = true});
  fuzz::checkDiagnostics(analysis.errors());
  for (const std::unique_ptr<air::Code>& code : analysis.program().code) {
    if (code != nullptr) air::Liveness{*code};
  }
  return 0;
}
