/// kzig1, the bootstrap compiler, is kzig's own front end, Sema, C back end and command line. This file
/// stands in for all that they would take from LLVM.

#include "cli/commands.h"
#include "cli/gpu_tests.h"
#include "cli/launched_kernels.h"
#include "codegen/llvm/host_cpu.h"
#include "compiler/emit.h"
#include "support/bug.h"
#include "support/failure.h"

namespace kzig {
namespace {

constexpr const char* kNeedsLlvm = "kzig1 has only the C back end; GPUs need kzig";

}  // namespace

/// A chip with no name stands for the baseline, which is also what a C compiler assumes.
HostCpu codegen::detectHostCpu() { return {}; }

namespace compiler {

bool hasLlvm() { return false; }

PerArtifact<std::string> produceWithLlvm(Compilation& /*compilation*/,
                                         const PerArtifact<std::string>& /*paths*/) {
  bug(kNeedsLlvm);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is kzig's.
std::string finishWithLlvm(const Job& /*job*/, std::string /*binary*/) { bug(kNeedsLlvm); }

}  // namespace compiler

namespace cli {

int runGpuTests(const CompileFlags& /*flags*/) { throw Failure(kNeedsLlvm); }

bool embedLaunchedKernels(Compilation& /*compilation*/, const CompileFlags& /*flags*/) { bug(kNeedsLlvm); }

int launchCommand(Arguments& /*arguments*/) { throw Failure(kNeedsLlvm); }

int devicesCommand(Arguments& /*arguments*/) { throw Failure(kNeedsLlvm); }

std::vector<FlagSection> launchFlagSections() { return {}; }

std::vector<std::string_view> deviceChoices(std::string_view /*target*/) { return {}; }

int docCommand(Arguments& /*arguments*/) { throw Failure("kzig1 has no builtin reference; that needs kzig"); }

std::vector<FlagSection> docFlagSections() { return {}; }

std::vector<std::string_view> docChoices(std::string_view /*target*/) { return {}; }

}  // namespace cli
}  // namespace kzig
