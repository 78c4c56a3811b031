#include "codegen/ir/context.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>

#include "support/bug.h"

namespace kzig::codegen {
namespace {

/// An abandoned context has its address in place of the argument for its diagnostic handler.
char abandonedMark = 0;

}  // namespace

IrContext::IrContext() : context_(LLVMContextCreate()) {}

IrContext::~IrContext() {
  if (!isAbandoned(context_)) LLVMContextDispose(context_);
}

LLVMModuleRef parseOwnBitcode(LLVMContextRef context, std::string_view bitcode, const std::string& name) {
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), name.c_str(), 0);
  LLVMModuleRef module = nullptr;
  const bool isRead = LLVMParseBitcodeInContext2(context, buffer, &module) == 0;
  LLVMDisposeMemoryBuffer(buffer);
  invariant(isRead, "LLVM cannot read its own bitcode");
  return module;
}

void abandon(LLVMContextRef context) { LLVMContextSetDiagnosticHandler(context, nullptr, &abandonedMark); }

bool isAbandoned(LLVMContextRef context) {
  return LLVMContextGetDiagnosticContext(context) == &abandonedMark;
}

}  // namespace kzig::codegen
