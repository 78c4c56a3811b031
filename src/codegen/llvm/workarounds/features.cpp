/// What needs a feature that a workaround otherwise turns off.

#include <cctype>

#include "codegen/llvm/workarounds/rewrites.h"

namespace kzig::codegen::workarounds {
namespace {

/// Empty unless the instruction is inline assembly.
std::string_view assemblyOf(IrValue instruction) {
  if (LLVMIsACallInst(instruction) == nullptr || LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) == nullptr)
    return {};
  size_t length = 0;
  const char* text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
  return {text, length};
}

}  // namespace

bool isDotProduct(IrValue instruction) {
  if (assemblyOf(instruction).find("v_dot") != std::string_view::npos) return true;
  if (LLVMIsAIntrinsicInst(instruction) == nullptr) return false;
  const std::string_view name = nameOf(LLVMGetCalledValue(instruction));
  return name.starts_with("llvm.amdgcn.") && name.find("dot") != std::string_view::npos;
}

bool namesHalfRegister(IrValue instruction) {
  const std::string_view text = assemblyOf(instruction);
  for (size_t dot = 0; dot + 1 < text.size(); ++dot) {
    if (text[dot] != '.' || (text[dot + 1] != 'l' && text[dot + 1] != 'h')) continue;
    if (dot + 2 == text.size() || std::isalnum(static_cast<unsigned char>(text[dot + 2])) == 0) return true;
  }
  return false;
}

}  // namespace kzig::codegen::workarounds
