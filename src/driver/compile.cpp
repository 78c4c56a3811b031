#include "driver/compile.h"

#include <fmt/core.h>

#include <cstdio>

#include "air/print.h"
#include "driver/modules.h"
#include "pool/pool.h"
#include "support/files.h"

namespace kzig::driver {
namespace {

void printAir(const air::Program& program) {
  for (const std::unique_ptr<air::Code>& code : program.code) {
    if (code != nullptr) fmt::print(stderr, "{}\n", air::print(*code, air::Liveness(*code)));
  }
}

}  // namespace

struct Compilation::State {
  explicit State(const Job& job)
      : modules(job), pool(job.builtin.target, names), analysis(pool, modules.semaOptions()) {}

  ModuleGraph modules;
  NameTable names;
  Pool pool;
  sema::Analysis analysis;
};

Compilation::Compilation(Job job) : job_(std::move(job)), state_(std::make_unique<State>(job_)) {}

Compilation::~Compilation() = default;

Compilation& Compilation::analyze(Job job) {
  Compilation& compilation = *new Compilation(std::move(job));
  compilation.reportResults();
  return compilation;
}

Pool& Compilation::pool() { return state_->pool; }

const air::Program& Compilation::program() const { return state_->analysis.program(); }

const std::vector<std::string>& Compilation::inputs() const { return state_->analysis.inputs(); }

const std::vector<uint64_t>& Compilation::inputHashes() const { return state_->analysis.inputHashes(); }

std::vector<sema::Test> Compilation::tests() const { return state_->analysis.tests(); }

void Compilation::reportResults() const {
  const sema::Analysis& analysis = state_->analysis;
  if (job_.flags.verboseAir) printAir(program());
  report(analysis.errors(), job_.flags.report);
  if (!analysis.log().empty()) fmt::print(stderr, "\nCompile Log Output:\n{}", analysis.log());
  if (!analysis.errors().empty()) throw ErrorsReported();
}

codegen::Options Compilation::codegenOptions() const {
  const BuiltinOptions& builtin = job_.builtin;
  codegen::Options options = {
      .name = job_.name,
      // Not the real one, so that the output is the same in every folder.
      .directory = ".",
      .optimize = builtin.optimize,
      .strip = builtin.strip,
      .contractFloats = job_.flags.contractFloats,
      .verifiesMachineCode = job_.flags.verifyAir,
      .skippedWorkarounds = job_.flags.skippedWorkarounds,
      .positionIndependentCode = builtin.positionIndependentCode,
      .isExecutable = builtin.outputMode == OutputMode::exe,
      .omitFramePointer = builtin.omitFramePointer,
      .unwindTables = builtin.unwindTables,
      .singleThreaded = builtin.singleThreaded,
      .isRuntimeLibrary = job_.isRuntimeLibrary,
  };
  if (builtin.isTest && builtin.target.isGpu()) {
    codegen::TestBatch& batch = options.testBatch.emplace();
    for (const sema::Test& test : tests()) batch.tests.push_back(test.function);
  }
  return options;
}

}  // namespace kzig::driver
