#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "driver/arguments.h"
#include "driver/report.h"
#include "target/target.h"

namespace kzig::driver {

/// The files that a compilation can write.
enum class Artifact : uint8_t { binary, assembly, llvm_ir, llvm_bitcode, header, kernel_info, depfile };
inline constexpr std::array kArtifacts = {Artifact::binary,       Artifact::assembly, Artifact::llvm_ir,
                                          Artifact::llvm_bitcode, Artifact::header,   Artifact::kernel_info,
                                          Artifact::depfile};

/// One `T` for each kind of artifact.
template <typename T>
class PerArtifact {
 public:
  T& operator[](Artifact artifact) { return items_[static_cast<size_t>(artifact)]; }
  const T& operator[](Artifact artifact) const { return items_[static_cast<size_t>(artifact)]; }

 private:
  std::array<T, kArtifacts.size()> items_ = {};
};

/// The last `-femit-X` or `-fno-emit-X`.
struct EmitFlag {
  std::optional<bool> isWanted = {};
  /// Empty for the default name.
  std::string path = {};
};

/// `--dep IMPORT=MODULE`.
struct DependencyFlag {
  std::string importName;
  std::string moduleName;
};

/// `-MNAME=PATH`, with the `--dep` flags before it.
struct ModuleFlag {
  std::string name;
  std::string rootPath;
  std::vector<DependencyFlag> dependencies = {};
};

/// The flags that Zig takes for each module. kzig compiles all modules alike.
struct CodeFlags {
  std::string target = {};
  std::string cpu = {};
  OptimizeMode optimize = OptimizeMode::debug;
  std::optional<bool> strip = {};
  std::optional<bool> singleThreaded = {};
  std::optional<bool> errorTracing = {};
  std::optional<bool> unwindTables = {};
  std::optional<bool> omitFramePointer = {};
  std::optional<bool> positionIndependentCode = {};

  bool operator==(const CodeFlags&) const = default;
};

/// What the command line of a compiling command says, before defaults are filled in.
struct CompileFlags {
  /// The first is the main module.
  std::vector<ModuleFlag> modules = {};
  /// They wait for the next module.
  std::vector<DependencyFlag> pendingDependencies = {};
  CodeFlags code = {};
  /// What `code` was at the first `-M`.
  CodeFlags mainModuleCode = {};
  bool contractFloats = false;

  std::string name = {};
  PerArtifact<EmitFlag> emit = {};
  /// `-ofmt=c`.
  bool emitsC = false;
  bool showBuiltin = false;
  bool verboseAir = false;
  bool verifyAir = false;
  std::vector<std::string> skippedWorkarounds = {};
  bool timeReport = false;
  ReportOptions report = {};

  std::string zigLibDir = {};
  std::string cacheDir = {};
  std::string globalCacheDir = {};
  /// The words that all of this was read from, each ended by a NUL.
  std::string spelling = {};

  std::optional<bool> isDynamic = {};
  std::optional<bool> compilerRt = {};
  bool positionIndependentExecutable = false;
  bool hasEntry = true;
  bool exportsSymbols = false;
  bool linkLibc = false;
  /// The paths of objects, archives and shared libraries.
  std::vector<std::string> linkerInputs = {};
  std::vector<std::string> libraries = {};
  std::vector<std::string> libraryDirectories = {};

  std::vector<std::string> testFilters = {};
  std::string testRunner = {};
  bool testNoExec = false;
  /// Where tests for a GPU run.
  std::string device = {};
  std::optional<uint32_t> waveSize = {};
  /// For `launch` too.
  std::optional<uint32_t> stackBytes = {};
  /// A missing word stands for the path of the test program.
  std::vector<std::optional<std::string>> testCommand = {};
};

/// If the next word is a compile flag, reads it into `flags` and returns true.
bool takeCompileFlag(Arguments& arguments, CompileFlags& flags);
/// The same for the flags that only `kzig test` has.
bool takeTestFlag(Arguments& arguments, CompileFlags& flags);

/// Adds a file named on the command line: the main module's root, or an input of the linker.
void addInputFile(CompileFlags& flags, std::string_view path);

std::vector<FlagSection> compileFlagSections();
/// Those, after the flags that only `kzig test` has.
std::vector<FlagSection> testFlagSections();

}  // namespace kzig::driver
