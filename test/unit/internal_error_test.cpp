#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <string>

#include "cli/crash.h"
#include "codegen/legalize/ir.h"
#include "codegen/llvm/errors.h"
#include "codegen/options.h"
#include "support/activity.h"
#include "support/bug.h"
#include "support/files.h"

namespace kzig::codegen {
namespace {

using Catch::Contains;

/// What `work` writes to standard error in a process of its own, which a signal must end.
template <typename Work>
std::string lastWordsOf(Work work) {
  const TemporaryDirectory folder;
  const std::string log = folder.file("log");
  const pid_t child = fork();
  if (child == 0) {
    if (std::freopen(log.c_str(), "w", stderr) != nullptr) std::setbuf(stderr, nullptr);
    cli::reportCrashesAsBugs();
    work();
    std::_Exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(WIFSIGNALED(status));
  return readFile(log);
}

LLVMModuleRef moduleWithVictim() {
  const std::string text = "define i32 @victim(i32 %x) {\n %y = add i32 %x, 0\n ret i32 %y\n}";
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = nullptr;
  LLVMParseIRInContext(context, LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), ""),
                       &module, nullptr);
  return module;
}

void runPassOnFunction(const char* pass) {
  LLVMModuleRef module = moduleWithVictim();
  runGuarded(LLVMGetModuleContext(module), Blame(),
             [&] { LLVMRunPasses(module, pass, nullptr, LLVMCreatePassBuilderOptions()); });
}

TEST_CASE("a broken invariant names the innermost activity") {
  const Activity outer("analysing", "main");
  {
    const Activity inner("analysing", "helper");
    CHECK_THROWS_WITH(bug("oops"), Contains("oops") && Contains("while analysing 'helper'"));
  }
  const Activity nameless("analysing", "");
  CHECK_THROWS_WITH(bug("oops"), Contains("while analysing 'main'"));
}

TEST_CASE("an exception names the innermost activity that it ended, once") {
  const auto explanationOf = [](auto work) {
    try {
      const Activity outer("analysing", "main");
      const Activity inner("analysing", "helper");
      work();
    } catch (const std::exception& error) {
      return Activity::explain(error);
    }
    return std::string();
  };
  CHECK(explanationOf([] { throw std::out_of_range("at"); }) == "at, while analysing 'helper'");
  CHECK_THAT(explanationOf([] { bug("oops"); }), Catch::EndsWith("), while analysing 'helper'"));
}

TEST_CASE("a crash is called a bug, and names the activity") {
  const std::string report = lastWordsOf([] {
    const Activity activity("generating code for", "victim");
    std::raise(SIGSEGV);
  });
  CHECK_THAT(report, Contains("signal SEGV, while generating code for 'victim'") && Contains("bug in kzig"));
}

TEST_CASE("a crash in LLVM names the function") {
  const std::string report = lastWordsOf([] { runPassOnFunction("trigger-crash-function"); });
  CHECK_THAT(report, Contains("while LLVM was compiling 'victim'") && Contains("bug in kzig"));
}

TEST_CASE("a fault in a pass for SPIR-V, LLVM's or kzig's, names the function") {
  LLVMModuleRef module = moduleWithVictim();
  CHECK_THAT(lastWordsOf([&] { runPasses(module, nullptr, "trigger-crash-function"); }),
             Contains("while LLVM was compiling 'victim'"));
  LLVMSetFunctionCallConv(LLVMGetFirstFunction(module), LLVMSPIRKERNELCallConv);
  CHECK_THROWS_WITH(legalize::forEachKernel(module, [](IrValue) { bug("oops"); }),
                    Contains("while legalising or writing 'victim'"));
}

TEST_CASE("a fatal error of LLVM is called a bug, and names the function") {
  const Diagnostic error = Blame().diagnoseFatal("Cannot select: t1\nt2", "victim");
  CHECK(error.message == "LLVM failed: Cannot select: t1, while compiling 'victim'");
  CHECK(error.notes.at(0).message == kBugNote);
}

}  // namespace
}  // namespace kzig::codegen
