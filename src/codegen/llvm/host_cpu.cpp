#include "codegen/llvm/host_cpu.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

#include <memory>

namespace kzig::codegen {

HostCpu detectHostCpu() {
  using Message = std::unique_ptr<char, decltype(&LLVMDisposeMessage)>;
  const Message name(LLVMGetHostCPUName(), LLVMDisposeMessage);
  const Message features(LLVMGetHostCPUFeatures(), LLVMDisposeMessage);
  return {.name = name.get(), .features = features.get()};
}

}  // namespace kzig::codegen
