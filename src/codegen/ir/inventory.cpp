#include "codegen/ir/inventory.h"

#include <llvm-c/Target.h>

#include <algorithm>
#include <vector>

#include "codegen/ir/constants.h"
#include "codegen/ir/walk.h"
#include "support/bug.h"
#include "support/rounding.h"

namespace kzig::codegen {
namespace {

bool holdsAddress(IrValue constant) {
  return LLVMIsAGlobalValue(constant) != nullptr || std::ranges::any_of(operandsOf(constant), holdsAddress);
}

/// Its size without the fields at its end that are zero or undefined, which may be gigabytes.
uint64_t filledSizeOf(LLVMTargetDataRef layout, IrValue constant) {
  if (LLVMIsNull(constant) != 0 || LLVMIsUndef(constant) != 0) return 0;
  IrType type = LLVMTypeOf(constant);
  if (LLVMIsAConstantStruct(constant) == nullptr) return LLVMABISizeOfType(layout, type);
  for (unsigned index = LLVMCountStructElementTypes(type); index-- != 0;) {
    const uint64_t size = filledSizeOf(layout, LLVMGetOperand(constant, index));
    if (size != 0) return LLVMOffsetOfElement(layout, type, index) + size;
  }
  return 0;
}

}  // namespace

std::vector<IrValue> symbolsOf(LLVMModuleRef module) {
  std::vector<IrValue> symbols = globalsOf(module);
  std::ranges::copy(allFunctionsOf(module), std::back_inserter(symbols));
  std::ranges::copy(aliasesOf(module), std::back_inserter(symbols));
  return symbols;
}

bool hasVariable(LLVMModuleRef module, std::string_view name) {
  return LLVMGetNamedGlobalWithLength(module, name.data(), name.size()) != nullptr ||
         LLVMGetNamedGlobalAlias(module, name.data(), name.size()) != nullptr;
}

bool isExported(IrValue symbol) {
  const LLVMLinkage linkage = LLVMGetLinkage(symbol);
  return LLVMIsDeclaration(symbol) == 0 && linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage;
}

std::unordered_set<IrValue> reachersOf(IrValue symbol) {
  std::unordered_set<IrValue> found;
  std::vector<IrValue> pending = {symbol};
  while (!pending.empty()) {
    IrValue used = pending.back();
    pending.pop_back();
    for (IrValue user : usersOf(used)) {
      if (LLVMIsAInstruction(user) != nullptr) user = functionOf(user);
      if (found.insert(user).second) pending.push_back(user);
    }
  }
  return found;
}

SharedMemoryUse sharedMemoryOf(LLVMModuleRef module, std::string_view kernel) {
  IrValue function = LLVMGetNamedFunctionWithLength(module, kernel.data(), kernel.size());
  SharedMemoryUse use;
  for (IrValue global : globalsOf(module)) {
    if (addressSpaceOf(global) != kSharedSpace || !reachersOf(global).contains(function)) continue;
    if (LLVMIsDeclaration(global) != 0) {
      use.isDynamic = true;
      continue;
    }
    const uint64_t alignment = std::max(LLVMGetAlignment(global), 1U);
    use.bytes = roundUp(use.bytes, alignment) +
                LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global));
  }
  return use;
}

std::optional<std::string> initialBytesOf(LLVMModuleRef module, std::string_view global) {
  IrValue alias = LLVMGetNamedGlobalAlias(module, global.data(), global.size());
  IrValue symbol = alias != nullptr ? LLVMAliasGetAliasee(alias)
                                    : LLVMGetNamedGlobalWithLength(module, global.data(), global.size());
  invariant(symbol != nullptr, "the module lacks an exported global");
  IrValue initializer = LLVMGetInitializer(symbol);
  if (holdsAddress(initializer)) return std::nullopt;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
  std::string bytes(filledSizeOf(layout, initializer), '\0');
  writeConstant(layout, initializer, {}, bytes);
  bytes.erase(bytes.find_last_not_of('\0') + 1);
  return bytes;
}

}  // namespace kzig::codegen
