#pragma once

/// The LLVM back end, as the rest of the compiler sees it.

#include <llvm-c/Types.h>

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "codegen/options.h"
#include "support/diagnostic.h"
#include "syntax/location.h"
#include "target/stack.h"

namespace kzig {
class Pool;
class StageClock;
}  // namespace kzig
namespace kzig::air {
struct Program;
}

namespace kzig::codegen::legalize {
struct Binary;
}

namespace kzig::codegen {

/// A program as LLVM IR, in a context of its own. The pool and the syntax trees must outlive it.
///
/// Whatever the target cannot do, found here or inside LLVM, is thrown as a `Failure`. The module is of no
/// more use after that.
class LlvmModule {
 public:
  /// Lowers the exports, and whatever they reach, for `pool.target`.
  LlvmModule(const air::Program& program, Pool& pool, const Options& options);
  LlvmModule(const LlvmModule&) = delete;
  LlvmModule& operator=(const LlvmModule&) = delete;
  ~LlvmModule();

  /// Runs the passes of the module's mode. Call it once, in `debug` too, before asking for output.
  void optimize(StageClock* clock = nullptr);

  /// A quicker way than `optimize` and `object` for a module of many kernels; it must come before them, and
  /// changes nothing. Gives objects to be combined, or none if the module is not one for this.
  std::vector<std::string> objectsInParallel(StageClock* clock);

  /// The places in the source that a kernel's panic names by their index.
  std::span<const syntax::Location> sites() const;

  std::span<const Diagnostic> warnings() const;

  std::string irText() const;
  std::string bitcode() const;

  /// Making machine code rewrites the IR. `consume` allows that, and must be the module's last use;
  /// `preserve` pays for a copy.
  enum class Use : uint8_t { preserve, consume };
  /// PTX, on nvptx.
  std::string assembly(Use use);
  /// An ELF object; on nvptx, the PTX again; in the other GPU formats, the module.
  std::string object(Use use);
  /// For SPIR-V, DXIL and WGSL: the module, with what a host must know of it. It is made once.
  const legalize::Binary& writtenBinary(Use use);

  /// What each kernel takes, by the first code that was made, or else by `estimateStacks`.
  const StackNeeds& stacks() const;
  /// For an optimised module from which no code will be made. Like making code, it fails if the chip has too
  /// little stack for a kernel.
  void estimateStacks();

  /// The IR, to read or instrument in place.
  LLVMModuleRef get() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Makes LLVM's code generator for `arch` available. `LlvmModule` does so for its own target.
void initializeLlvmTarget(Arch arch);

}  // namespace kzig::codegen
