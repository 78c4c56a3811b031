#pragma once

/// Sema's interface: from modules of source files to a program of AIR.

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "air/program.h"
#include "pool/pool.h"
#include "support/diagnostic.h"
#include "support/shared_bytes.h"
#include "target/target.h"

namespace kzig {
class StageClock;
}

namespace kzig::sema {

struct Module {
  struct Dependency {
    std::string name;
    const Module* module;
  };

  std::string name;
  /// As messages should show it. The module's files are those in this file's folder and below.
  std::string rootPath;
  /// The text of a module that has no file, as `builtin`.
  std::optional<std::string> generatedSource;
  /// What it can import beside the modules of `Options`, which these override.
  std::vector<Dependency> dependencies;
  /// A library's files are parsed only when analysis reaches them. All that a user's module imports is
  /// checked.
  bool isLibrary = false;
  /// If it is not `Options::mode`.
  std::optional<OptimizeMode> mode = {};
};

struct Sema;

/// A file's tree and ZIR, as `Tree::store` and `zir::store` give them.
struct StoredFile {
  SharedBytes tree;
  SharedBytes zir;
};

/// Keeps the libraries' files between compilations, by the `hashBytes` of their text.
class LibraryStore {
 public:
  virtual ~LibraryStore() = default;
  virtual std::optional<StoredFile> find(uint64_t hash) const = 0;
  virtual void keep(uint64_t hash, const StoredFile& file) const = 0;
};

struct Options {
  /// Every module can import these four, as `root`, `std`, `builtin` and `gpu`.
  const Module* root = nullptr;
  const Module* standard = nullptr;
  const Module* builtin = nullptr;
  const Module* gpu = nullptr;
  /// lib/runtime.zig: the routines that compiled code calls on a GPU.
  const Module* runtime = nullptr;
  /// In a test build, the module whose tests fill `builtin.test_functions`; `root` is then the runner.
  const Module* tested = nullptr;
  /// If there are any, only tests whose names contain one are kept.
  std::vector<std::string> testFilters;
  /// The text of each value that `gpu.option` can give, by name.
  std::map<std::string, std::string> userOptions;

  /// Null if nothing is kept.
  const LibraryStore* libraryStore = nullptr;

  /// All of them.
  std::vector<const Module*> modules;
  /// Whether the program is linked with what `gpu.Device` needs.
  bool hasDeviceRuntime = false;
  /// If not null, the roots are these of its `Launches::kernels`, and nothing else. It has the same
  /// `NameTable`, and must outlive the analysis.
  Sema* host = nullptr;
  std::vector<size_t> hostKernels;

  OptimizeMode mode = OptimizeMode::debug;
  bool strip = false;
  bool tracesErrors = false;
  /// `-fapprox-math`, for a GPU.
  bool approximatesMath = false;
  /// Runs the AIR verifier on each function.
  bool verifies = false;
  /// Null unless the stages are timed.
  StageClock* clock = nullptr;
};

struct Test {
  std::string_view name;
  const Function* function;
};

struct LaunchedKernel {
  Function* function;
  /// Its name in the GPUs' code.
  std::string symbol;
  /// Of its first launch.
  syntax::Location where;
};

/// What a program does with `gpu.Device`.
struct Launches {
  /// Unless `Options::hasDeviceRuntime`, analysis stops as soon as this is set.
  bool usesDevice = false;
  std::vector<LaunchedKernel> kernels;
  /// The names that it opens; empty for the default device.
  std::set<std::string> devices;
  /// Whether it also opens one whose name is known only at run time.
  bool opensUnknownDevice = false;
  /// `entries` of lib/gpu/host/images.zig, if it is read. It is still to get its value.
  Global* table = nullptr;
  /// In a GPU's analysis: whether an error is about an argument, and not about the kernel's code.
  bool hasBadArgument = false;
};

/// One run of Sema. It owns the sources and trees that the program and the errors point into.
class Analysis {
 public:
  /// Analyses all that the roots reach. Throws `Failure` if a module's root file cannot be read.
  Analysis(Pool& pool, const Options& options);
  ~Analysis();

  /// Complete only if there are no errors.
  const air::Program& program() const;
  /// In order of file and position.
  const std::vector<Diagnostic>& errors() const;
  /// What `@compileLog` printed.
  const std::string& log() const;
  /// Every file that was read, embedded ones too.
  const std::vector<std::string>& inputs() const;
  /// `hashBytes` of each of those, as it was read.
  const std::vector<uint64_t>& inputHashes() const;
  /// The names that `gpu.option` was called with.
  const std::set<std::string>& optionsRead() const;
  /// What `builtin.test_functions` lists.
  std::vector<Test> tests() const;
  const Launches& launches() const;

  /// For `Options::host`.
  Sema* asHost() const { return sema_.get(); }
  /// Counts what an analysis of its kernels has read as read by this one.
  void adoptInputs(const Analysis& other);

 private:
  std::unique_ptr<Sema> sema_;
};

}  // namespace kzig::sema
