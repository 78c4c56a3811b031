#pragma once

/// The pipeline that every compiling command shares: from a job through Sema to LLVM IR.

#include <memory>
#include <string>
#include <vector>

#include "codegen/llvm/module.h"
#include "driver/job.h"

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

  /// Lowers the program and returns `use(module)`; the module is not yet optimised, and outlives the call.
  /// If the target cannot do what the program asks, at either step, prints why and throws `ErrorsReported`.
  template <typename Use>
  auto withLlvmModule(const Use& use) {
    try {
      return use(lower());
    } catch (const codegen::Failure& failure) {
      report(failure.diagnostics, job_.flags.report);
      throw ErrorsReported();
    }
  }

  bool hasWarned() const;

 private:
  struct State;

  explicit Compilation(Job job);
  ~Compilation();

  void reportResults() const;
  codegen::LlvmModule& lower();

  Job job_;
  std::unique_ptr<State> state_;
};

}  // namespace kzig::driver
