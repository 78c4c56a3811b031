#pragma once

#include <llvm-c/Types.h>

#include <string>
#include <string_view>

namespace kzig::codegen {

/// Owns an LLVM context, and so the modules in it.
class IrContext {
 public:
  IrContext();
  IrContext(const IrContext&) = delete;
  IrContext& operator=(const IrContext&) = delete;
  ~IrContext();

  LLVMContextRef get() const { return context_; }

 private:
  LLVMContextRef context_;
};

/// The bitcode is kzig's own, so it cannot be broken.
LLVMModuleRef parseOwnBitcode(LLVMContextRef context, std::string_view bitcode, const std::string& name);

/// After a fatal error, LLVM's half-changed structures cannot be walked, so such a context is never freed.
void abandon(LLVMContextRef context);
bool isAbandoned(LLVMContextRef context);

}  // namespace kzig::codegen
