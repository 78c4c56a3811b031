#pragma once

#include <llvm-c/LLJIT.h>

#include <string>

namespace kzig::device::sim {

/// A rewritten module as machine code in this process. The routines that the code generator calls, such as
/// `memcpy`, `fmaf` and 128-bit division, are those of kzig's own C and compiler runtime libraries.
class Jit {
 public:
  /// Gives the module the host's triple and layout, and compiles it. That is the module's last use.
  Jit(LLVMModuleRef module, bool optimizes);
  Jit(const Jit&) = delete;
  Jit& operator=(const Jit&) = delete;
  ~Jit();

  /// The module must export the symbol.
  void* addressOf(const std::string& symbol) const;

 private:
  LLVMOrcLLJITRef jit_ = nullptr;
};

}  // namespace kzig::device::sim
