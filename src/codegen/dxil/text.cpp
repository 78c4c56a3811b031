/// The text of a container. LLVM still reads the bitcode of release 3.7, and prints it in today's syntax.

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <charconv>

#include "codegen/dxil/container.h"
#include "codegen/dxil/dxil.h"
#include "codegen/dxil/module.h"
#include "codegen/dxil/ops.h"
#include "codegen/ir/context.h"
#include "support/bug.h"
#include "support/split_join.h"

namespace kzig::codegen::dxil {
namespace {

/// It has no data layout, since LLVM now refuses DXIL's.
std::string printed(std::string_view bitcode) {
  const IrContext context;
  const llvm::ParserCallbacks withoutLayout([](llvm::StringRef, llvm::StringRef) { return std::string(); });
  auto module = llvm::parseBitcodeFile({bitcode, ""}, *llvm::unwrap(context.get()), withoutLayout);
  if (!module) bug("LLVM cannot read the DXIL: " + llvm::toString(module.takeError()));
  std::string text;
  llvm::raw_string_ostream stream(text);
  (*module)->print(stream, nullptr);
  return text;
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
  const std::string bare = printed(bitcodeIn(container));
  std::string text = "target datalayout = \"" + std::string(kDataLayout) + '"';
  for (const std::string_view line : split(bare, '\n')) {
    text.append("\n").append(line);
    if (const OpInfo* operation = operationIn(line)) text.append("  ; ").append(operation->name);
  }
  return text;
}

}  // namespace kzig::codegen::dxil
