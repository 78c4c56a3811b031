#include "codegen/llvm/gpu/ptx_cycles.h"

#include <algorithm>
#include <unordered_map>

#include "codegen/ir/walk.h"
#include "codegen/llvm/gpu/ptx_text.h"
#include "support/format.h"
#include "support/split_join.h"

namespace kzig::codegen {
namespace {

constexpr std::string_view kMark = "$$defined";

/// Finds globals without whose first values no cycle is left.
class CycleSearch {
 public:
  void visit(IrValue constant) {
    const bool isVariable = LLVMIsAGlobalVariable(constant) != nullptr;
    if (!isVariable && LLVMIsAGlobalValue(constant) != nullptr) return;
    if (isVariable && !isOpen_.emplace(constant, true).second) {
      if (isOpen_[constant] && std::ranges::count(found, constant) == 0) found.push_back(constant);
      return;
    }
    // A variable's operand is its first value.
    for (IrValue operand : operandsOf(constant)) visit(operand);
    if (isVariable) isOpen_[constant] = false;
  }

  std::vector<IrValue> found;

 private:
  std::unordered_map<IrValue, bool> isOpen_;
};

/// Nothing refers to the definition, so LLVM writes it after all other globals.
void splitGlobal(IrValue global) {
  IrValue definition =
      LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(global), LLVMGlobalGetValueType(global),
                                  fmt::format("{}{}", nameOf(global), kMark).c_str(), addressSpaceOf(global));
  LLVMSetInitializer(definition, LLVMGetInitializer(global));
  LLVMSetAlignment(definition, LLVMGetAlignment(global));
  LLVMSetInitializer(global, nullptr);
  LLVMSetLinkage(global, LLVMExternalLinkage);
}

}  // namespace

bool splitCyclicGlobals(LLVMModuleRef module) {
  CycleSearch search;
  for (IrValue global : globalsOf(module)) search.visit(global);
  for (IrValue global : search.found) splitGlobal(global);
  return !search.found.empty();
}

std::string rejoinDefinitions(const std::string& ptx) {
  std::vector<std::string> lines;
  std::unordered_map<std::string_view, size_t> declarations;
  for (const std::string_view text : split(ptx, '\n')) {
    if (text.starts_with(".extern ")) declarations[declaredName(text)] = lines.size();
    std::string& line = lines.emplace_back(text);
    if (!text.starts_with(".visible ") || !declaredName(text).ends_with(kMark)) continue;
    line.erase(line.find(kMark), kMark.size());
    // LLVM declares bytes, but defines words.
    lines[declarations.at(declaredName(line))] = fmt::format(".extern {};", declaratorOf(line));
  }
  return join(lines, "\n");
}

}  // namespace kzig::codegen
