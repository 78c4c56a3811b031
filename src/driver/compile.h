#pragma once

/// The pipeline that every compiling command shares: from a job through Sema to a back end.

#include <memory>
#include <string>
#include <vector>

#include "air/program.h"
#include "codegen/options.h"
#include "driver/job.h"
#include "pool/pool.h"
#include "sema/analyze.h"

namespace kzig::codegen {
class LlvmModule;
}

namespace kzig::driver {

/// An analysed program that has no errors, with everything that it points into.
class Compilation {
 public:
  /// Runs Sema. If the sources have errors, prints them and throws `ErrorsReported`.
  /// The result is never freed, since the process ends soon and its memory goes back faster whole.
  static Compilation& analyze(Job job);

  const Job& job() const { return job_; }
  Pool& pool();
  const air::Program& program() const;
  /// Every source and embedded file that was read.
  const std::vector<std::string>& inputs() const;
  const std::vector<uint64_t>& inputHashes() const;
  std::vector<sema::Test> tests() const;

  bool hasWarned() const { return hasWarned_; }
  codegen::Options codegenOptions() const;

  /// Returns `generate()`. If the target cannot do what the program asks, prints why and throws
  /// `ErrorsReported`.
  template <typename Generate>
  auto reportingFailures(const Generate& generate) {
    try {
      return generate();
    } catch (const codegen::Failure& failure) {
      report(failure.diagnostics, job_.flags.report);
      throw ErrorsReported();
    }
  }

  /// Lowers the program and returns `use(module)`, reporting failures of either step. The module is not yet
  /// optimised, and is never freed.
  template <typename Use>
  auto withLlvmModule(const Use& use) {
    return reportingFailures([&] { return use(lower()); });
  }

 private:
  struct State;

  explicit Compilation(Job job);
  ~Compilation();

  void reportResults() const;
  /// In emit.cpp, which kzig1 leaves out.
  codegen::LlvmModule& lower();

  Job job_;
  std::unique_ptr<State> state_;
  bool hasWarned_ = false;
};

}  // namespace kzig::driver
