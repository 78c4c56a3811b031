#pragma once

/// Compiling as the command line does it: with the cache, and with its words on standard error.

#include <string>

#include "cli/compile_flags.h"
#include "compiler/compilation.h"

namespace kzig::cli {

using compiler::Compilation;
using compiler::Goal;
using compiler::Job;

/// Throws a `Failure` with the errors of the sources. The result is never freed, since the process ends soon
/// and its memory goes back faster whole.
Compilation& analyze(Job job, const CompileFlags& flags);

/// The times only if `--time-report` asks for them.
void reportWarningsAndTimes(const Compilation& compilation, const CompileFlags& flags);

/// Whether some artifact has a path.
bool namesAny(const PerArtifact<std::string>& paths);

/// Generates and links what `paths` asks for, then writes all of the files or none.
void emitArtifacts(Compilation& compilation, const PerArtifact<std::string>& paths,
                   const CompileFlags& flags);

/// The same from the sources, or from the cache if they have been compiled in the same way before.
void buildArtifacts(const Job& job, const PerArtifact<std::string>& paths, const CompileFlags& flags);

}  // namespace kzig::cli
