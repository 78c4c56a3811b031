/// The text of a container. LLVM still reads the bitcode of release 3.7, and prints it in today's syntax.

#include <llvm-c/Core.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "abi/dxil_container.h"
#include "codegen/dxil/dxil.h"
#include "codegen/dxil/module.h"
#include "codegen/dxil/ops.h"
#include "codegen/ir/context.h"
#include "codegen/ir/cxx_api.h"
#include "support/split_join.h"

namespace kzig::codegen::dxil {
namespace {

/// It has no data layout, since LLVM now refuses DXIL's.
std::string printed(std::string_view bitcode) {
  const IrContext context;
  const std::unique_ptr<char, decltype(&LLVMDisposeMessage)> text(
      LLVMPrintModuleToString(parseWithLayout(context.get(), bitcode, "")), LLVMDisposeMessage);
  return text.get();
}

/// Null if the line is no call of an operation.
const OpInfo* operationIn(std::string_view line) {
  constexpr std::string_view kBeforeOpcode = "(i32 ";
  const size_t start = line.find(kBeforeOpcode, line.find(" @dx.op."));
  if (start == std::string_view::npos) return nullptr;
  uint32_t opcode = 0;
  std::from_chars(line.data() + start + kBeforeOpcode.size(), line.data() + line.size(), opcode);
  const auto* found = std::ranges::find(kOps, opcode, &OpInfo::opcode);
  return found != kOps.end() ? found : nullptr;
}

}  // namespace

std::string disassemble(std::string_view container) {
  const std::string bare = printed(abi::DxilContainer(container).bitcode);
  std::string text = "target datalayout = \"" + std::string(kDataLayout) + '"';
  for (const std::string_view line : split(bare, '\n')) {
    if (line.starts_with("; ModuleID") || line.starts_with("source_filename")) continue;
    text.append("\n").append(line);
    if (const OpInfo* operation = operationIn(line)) text.append("  ; ").append(operation->name);
  }
  return text;
}

}  // namespace kzig::codegen::dxil
