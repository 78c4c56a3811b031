#include "compiler/c_output.h"

#include <array>
#include <sstream>

#include "codegen/c/generate.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/format.h"
#include "support/process.h"

namespace kzig::compiler {
namespace {

using Command = std::vector<std::string>;

/// The words of an environment variable, which no shell reads.
Command toolCommand(const char* variable, const char* fallback) {
  Command command;
  std::istringstream words(environmentVariable(variable).value_or(""));
  for (std::string word; words >> word;) command.push_back(word);
  if (command.empty()) command.emplace_back(fallback);
  return command;
}

void runTool(const Command& command) {
  const ExitStatus status = runProgram(command);
  if (!status.succeeded()) throw Failure(fmt::format("'{}' failed with {}", command[0], status));
}

void addCodeFlags(Command& command, const Job& job) {
  const BuiltinOptions& builtin = job.builtin;
  // In the order of `OptimizeMode`.
  constexpr std::array kLevels = {"-O0", "-O2", "-O2", "-Os"};
  command.insert(command.end(),
                 {"-std=c11", "-pipe", "-Wno-psabi", kLevels.at(static_cast<size_t>(builtin.optimize)),
                  job.options.contractFloats ? "-ffp-contract=fast" : "-ffp-contract=off",
                  builtin.positionIndependentCode ? "-fPIC" : "-fno-PIC", "-I", job.libraries.kzig});
  if (!builtin.omitFramePointer) command.emplace_back("-fno-omit-frame-pointer");
  // Assembly may name the registers of the chip's widest vectors.
  if (builtin.target.arch == Arch::x86_64) {
    for (const char* feature : {"cx16", "avx", "avx2", "avx512f"}) {
      if (builtin.target.has(feature)) command.push_back(fmt::format("-m{}", feature));
    }
  }
}

void addLinkFlags(Command& command, const Job& job) {
  const BuiltinOptions& builtin = job.builtin;
  if (builtin.outputMode == OutputMode::lib) {
    command.insert(command.end(), {"-shared", "-Xlinker", fmt::format("-soname=lib{}.so", job.name)});
  } else {
    // Zig programs count on 16 MiB of stack.
    command.insert(command.end(), {builtin.positionIndependentExecutable ? "-pie" : "-no-pie",
                                   "-Wl,-z,stack-size=0x1000000"});
  }
  if (builtin.strip) command.emplace_back("-s");
  // An absolute path cannot be taken for a flag.
  for (const std::string& path : job.options.linkerInputs) command.push_back(canonicalPath(path));
  for (const std::string& path : job.options.libraryDirectories)
    command.push_back("-L" + canonicalPath(path));
  for (const std::string& library : job.options.libraries) command.push_back("-l" + library);
  command.insert(command.end(), {"-Wl,--as-needed", "-lm", "-pthread"});
  if (builtin.target.maxAtomicBits() > builtin.target.usizeBits()) command.emplace_back("-latomic");
}

}  // namespace

std::string generateC(Compilation& compilation) {
  const StageClock::Stage stage(compilation.job().clock.get(), "C");
  return codegen::c::generate(compilation.program(), compilation.pool(), compilation.codegenOptions());
}

std::string compileC(const Job& job, std::string_view source) {
  const StageClock::Stage stage(job.clock.get(), "C compiler");
  const BuiltinOptions& builtin = job.builtin;
  if (builtin.target.arch != Target().arch && !environmentVariable("CC")) {
    throw Failure(fmt::format("set CC to a C compiler for {}", builtin.target.triple()));
  }
  const bool isLinked = builtin.outputMode == OutputMode::exe || builtin.isDynamic;
  const TemporaryDirectory folder;
  const std::string input = folder.file(job.name + ".c");
  const std::string output = folder.file(job.name + (isLinked ? ".bin" : ".o"));
  writeFile(input, source);

  Command command = toolCommand("CC", "cc");
  addCodeFlags(command, job);
  command.insert(command.end(), {input, "-o", output});
  if (isLinked) {
    addLinkFlags(command, job);
  } else {
    command.emplace_back("-c");
  }
  runTool(command);
  if (isLinked || builtin.outputMode == OutputMode::obj) return readFile(output);

  const std::string archive = folder.file(job.name + ".a");
  command = toolCommand("AR", "ar");
  command.insert(command.end(), {"rcsD", archive, output});
  runTool(command);
  return readFile(archive);
}

}  // namespace kzig::compiler
