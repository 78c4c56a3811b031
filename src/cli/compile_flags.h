#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/report.h"
#include "compiler/job.h"

namespace kzig::cli {

using compiler::Artifact;
using compiler::kArtifacts;
using compiler::PerArtifact;

/// What the command line of a compiling command says: the compiler's options, and what is left to the
/// command.
struct CompileFlags : compiler::Options {
  /// They wait for the next module.
  std::vector<compiler::Dependency> pendingDependencies = {};
  /// What `code` was at the first `-M`.
  compiler::CodeOptions mainModuleCode = {};

  bool showBuiltin = false;
  bool verboseAir = false;
  ReportOptions report = {};
  std::string cacheDir = {};
  /// The words that all of this was read from, each ended by a NUL.
  std::string spelling = {};

  /// Whether the program is built only to be run here and now.
  bool runsAtOnce = false;

  bool testNoExec = false;
  /// Where tests for a GPU run.
  std::string device = {};
  std::optional<uint32_t> waveSize = {};
  /// For `launch` too.
  std::optional<uint32_t> stackBytes = {};
  /// A missing word stands for the path of the test program.
  std::vector<std::optional<std::string>> testCommand = {};

  /// Throws a `Failure` if a flag still waits for a module.
  const compiler::Options& options() const;
};

/// If the next word is a compile flag, reads it into `flags` and returns true.
bool takeCompileFlag(Arguments& arguments, CompileFlags& flags);
/// The same for the flags that only `kzig test` has.
bool takeTestFlag(Arguments& arguments, CompileFlags& flags);
/// Those that fix, when a module is built, what a launch would choose.
bool takeKernelFlag(Arguments& arguments, CompileFlags& flags);

/// Adds a file named on the command line: the main module's root, or an input of the linker.
void addInputFile(CompileFlags& flags, std::string_view path);

std::vector<FlagSection> compileFlagSections();
/// Those, with the flags that only `kzig build-obj` has.
std::vector<FlagSection> objectFlagSections();
/// Those, after the flags that only `kzig test` has.
std::vector<FlagSection> testFlagSections();

}  // namespace kzig::cli
