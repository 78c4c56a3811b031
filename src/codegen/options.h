#pragma once

/// What all back ends take.

#include <optional>
#include <string>
#include <vector>

#include "target/kernel_choices.h"
#include "target/target.h"

namespace kzig {
struct Function;
}

namespace kzig::codegen {

/// What the kernel of lib/test_runner.zig can run.
struct TestBatch {
  std::vector<const Function*> tests = {};
  /// Whether a test goes on past `gpu.testing.shape`.
  bool isShaped = true;
  /// Leave out the user's exports, but for those that an `extern` names.
  bool dropsUnusedExports = false;
};

struct Options {
  /// Names the module in its output.
  std::string name = "root";
  /// The absolute folder from which debuggers take relative source paths.
  std::string directory = ".";
  OptimizeMode optimize = OptimizeMode::debug;
  /// Leave out debug information.
  bool strip = false;
  /// `-ffp-contract=fast`.
  bool contractFloats = false;
  /// Let a GPU take those of `f32` for zero.
  bool flushesSubnormals = false;
  /// Check the generated code, so that a fault of the compiler is reported as one.
  bool verify = true;
  /// Check too the instructions that LLVM selects, and what legalisation promises, which takes longer.
  bool verifiesMachineCode = false;
  /// The names of those that are to be left out, so that a test can show a fault of LLVM's.
  std::vector<std::string> skippedWorkarounds = {};
  /// In a test build for a GPU.
  std::optional<TestBatch> testBatch = {};
  KernelChoices choices = {};

  // The rest are for CPUs.

  bool positionIndependentCode = false;
  /// The code goes into an executable, where nothing can override its symbols.
  bool isExecutable = false;
  bool omitFramePointer = false;
  bool unwindTables = true;
  /// Thread-local variables become plain ones.
  bool singleThreaded = false;
  /// The program is `compiler_rt`, so no code may be optimised into a call of a library routine.
  bool isRuntimeLibrary = false;
};

}  // namespace kzig::codegen
