/// Registers one of LLVM's back ends. A compilation pays for no other.

#include <llvm-c/Target.h>

#include <array>
#include <limits>
#include <mutex>

#include "codegen/llvm/module.h"

#define KZIG_REGISTER_TARGET(name)  \
  LLVMInitialize##name##Target();   \
  LLVMInitialize##name##TargetMC(); \
  LLVMInitialize##name##AsmPrinter()

/// For a target whose objects LLVM writes, and whose inline assembly it must so read.
#define KZIG_REGISTER_WITH_ASSEMBLER(name) \
  KZIG_REGISTER_TARGET(name);              \
  LLVMInitialize##name##AsmParser()

namespace kzig::codegen {

namespace {

void registerTarget(Arch arch) {
  switch (arch) {
    case Arch::nvptx64: KZIG_REGISTER_TARGET(NVPTX); return;
    case Arch::spirv64: KZIG_REGISTER_TARGET(SPIRV); return;
    case Arch::amdgcn: KZIG_REGISTER_WITH_ASSEMBLER(AMDGPU); return;
    case Arch::x86_64: KZIG_REGISTER_WITH_ASSEMBLER(X86); return;
    case Arch::aarch64: KZIG_REGISTER_WITH_ASSEMBLER(AArch64); return;
    case Arch::arm: KZIG_REGISTER_WITH_ASSEMBLER(ARM); return;
    case Arch::riscv64: KZIG_REGISTER_WITH_ASSEMBLER(RISCV); return;
    case Arch::sparc64: KZIG_REGISTER_WITH_ASSEMBLER(Sparc); return;
    case Arch::wasm32: KZIG_REGISTER_WITH_ASSEMBLER(WebAssembly); return;
  }
}

}  // namespace

void initializeLlvmTarget(Arch arch) {
  // LLVM's registry has no lock. Its list is made whole first, so that a later target only fills its own
  // entry.
  static std::once_flag listed;
  std::call_once(listed, LLVMInitializeAllTargetInfos);
  static std::array<std::once_flag, std::numeric_limits<std::underlying_type_t<Arch>>::max()> registered;
  std::call_once(registered.at(static_cast<size_t>(arch)), registerTarget, arch);
}

}  // namespace kzig::codegen
