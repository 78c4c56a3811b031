/// kzig1, the bootstrap compiler, is kzig's own front end, Sema, C back end and driver. This file stands in
/// for all that the driver would take from LLVM.

#include "codegen/llvm/host_cpu.h"
#include "driver/commands.h"
#include "driver/emit.h"
#include "driver/gpu_tests.h"
#include "support/bug.h"

namespace kzig {
namespace {

constexpr const char* kNeedsLlvm = "kzig1 has only the C back end; GPUs need kzig";

}  // namespace

/// A chip with no name stands for the baseline, which is also what a C compiler assumes.
HostCpu codegen::detectHostCpu() { return {}; }

namespace driver {

bool hasLlvm() { return false; }

PerArtifact<std::string> produceWithLlvm(Compilation& /*compilation*/,
                                         const PerArtifact<std::string>& /*paths*/) {
  bug(kNeedsLlvm);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is kzig's.
std::string finishWithLlvm(const Job& /*job*/, std::string /*binary*/) { bug(kNeedsLlvm); }

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is kzig's.
int runGpuTests(CompileFlags /*flags*/) { throw UserError(kNeedsLlvm); }

int launchCommand(Arguments& /*arguments*/) { throw UserError(kNeedsLlvm); }

int devicesCommand(Arguments& /*arguments*/) { throw UserError(kNeedsLlvm); }

std::vector<FlagSection> launchFlagSections() { return {}; }

std::vector<std::string_view> deviceChoices(std::string_view /*target*/) { return {}; }

int docCommand(Arguments& /*arguments*/) {
  throw UserError("kzig1 has no builtin reference; that needs kzig");
}

std::vector<FlagSection> docFlagSections() { return {}; }

std::vector<std::string_view> docChoices(std::string_view /*target*/) { return {}; }

}  // namespace driver
}  // namespace kzig
