#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "driver/compile_flags.h"
#include "driver/directories.h"
#include "support/stage_clock.h"
#include "target/builtin_module.h"

namespace kzig::driver {

/// What a command makes of its sources.
enum class Goal : uint8_t { object, library, executable, tests };

/// A compilation's flags, checked against each other and with Zig's defaults filled in.
struct Job {
  CompileFlags flags;
  BuiltinOptions builtin;
  /// The stem of the default output names.
  std::string name;
  Libraries libraries;
  /// The sources are `compiler_rt`.
  bool isRuntimeLibrary = false;
  /// Null unless `--time-report` is given.
  std::shared_ptr<StageClock> clock = {};
};

/// The target, and the other settings that the source can see. It needs no source file.
BuiltinOptions resolveBuiltinOptions(const CompileFlags& flags, Goal goal);

/// Throws a `UserError` if the flags name no source or contradict each other.
Job makeJob(CompileFlags flags, Goal goal);

/// Where each artifact goes; empty for one that is not wanted. Unless `writesBinaryByDefault`, the binary is
/// wanted only if the flags say so.
PerArtifact<std::string> outputPaths(const Job& job, bool writesBinaryByDefault);

}  // namespace kzig::driver
