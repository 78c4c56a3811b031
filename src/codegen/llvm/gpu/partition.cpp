#include "codegen/llvm/gpu/partition.h"

#include <algorithm>
#include <unordered_map>

#include "codegen/ir/inventory.h"
#include "codegen/ir/walk.h"

namespace kzig::codegen {
namespace {

/// In instructions. A part of this size takes LLVM ten times as long to compile as to get ready for.
constexpr size_t kSmallestPart = 2500;
constexpr size_t kFewestParts = 4;
constexpr size_t kMostParts = 64;

/// Whether another part can use the symbol through a declaration.
bool canBeDeclared(IrValue symbol) {
  return LLVMIsDeclaration(symbol) != 0 || (LLVMIsAGlobalVariable(symbol) != nullptr && isExported(symbol) &&
                                            addressSpaceOf(symbol) != kSharedSpace);
}

bool canBeCopied(IrValue symbol) {
  if (isExported(symbol)) return false;
  return LLVMIsAGlobalVariable(symbol) == nullptr || LLVMIsGlobalConstant(symbol) != 0 ||
         addressSpaceOf(symbol) == kSharedSpace;
}

/// What one definition refers to directly.
class References {
 public:
  explicit References(IrValue symbol) {
    if (LLVMIsAFunction(symbol) == nullptr) {
      addOperand(LLVMGetOperand(symbol, 0));
      return;
    }
    for (IrValue instruction : instructionsOf(symbol)) addInstruction(instruction);
  }

  std::vector<IrValue> symbols;
  size_t instructionCount = 0;
  /// Whether it takes a function's address or calls through one. A copy would have another address, and the
  /// code generator must see all that a call can reach.
  bool usesFunctionPointers = false;

 private:
  void addInstruction(IrValue inst) {
    ++instructionCount;
    IrValue callee = LLVMIsACallInst(inst) != nullptr ? LLVMGetCalledValue(inst) : nullptr;
    const int operandCount = LLVMGetNumOperands(inst) - (callee != nullptr ? 1 : 0);
    for (int index = 0; index < operandCount; ++index) addOperand(LLVMGetOperand(inst, index));
    if (callee == nullptr || LLVMIsAInlineAsm(callee) != nullptr) return;
    if (LLVMIsAFunction(callee) != nullptr) {
      symbols.push_back(callee);
    } else {
      usesFunctionPointers = true;
      addOperand(callee);
    }
  }

  void addOperand(IrValue operand) {
    if (LLVMIsAGlobalValue(operand) != nullptr) {
      symbols.push_back(operand);
      usesFunctionPointers |= LLVMIsAFunction(operand) != nullptr;
    } else if (LLVMIsAConstant(operand) != nullptr) {
      for (int index = 0; index < LLVMGetNumOperands(operand); ++index)
        addOperand(LLVMGetOperand(operand, index));
    }
  }
};

/// An export, with all that must be defined beside it.
struct Bundle {
  Partition symbols;
  size_t instructionCount = 0;
  bool isMovable = false;
};

class Bundler {
 public:
  Bundle bundle(IrValue root) {
    Bundle bundle = {.symbols = {root},
                     .isMovable = LLVMIsAFunction(root) != nullptr && LLVMGetFirstUse(root) == nullptr};
    for (std::vector<IrValue> pending = {root}; !pending.empty();) {
      const References& references = known_.try_emplace(pending.back(), pending.back()).first->second;
      pending.pop_back();
      bundle.instructionCount += references.instructionCount;
      if (references.usesFunctionPointers) bundle.isMovable = false;
      for (IrValue symbol : references.symbols) {
        if (canBeDeclared(symbol) || !bundle.symbols.insert(symbol).second) continue;
        if (!canBeCopied(symbol)) bundle.isMovable = false;
        pending.push_back(symbol);
      }
    }
    return bundle;
  }

 private:
  std::unordered_map<IrValue, References> known_;
};

}  // namespace

std::vector<Partition> partitionKernels(LLVMModuleRef module) {
  // Assembly outside functions may define what that inside them uses.
  size_t assemblySize = 0;
  LLVMGetModuleInlineAsm(module, &assemblySize);
  if (assemblySize != 0) return {};

  Bundler bundler;
  std::vector<Bundle> movable;
  Partition fixed;
  size_t total = 0;
  for (IrValue symbol : symbolsOf(module)) {
    if (!isExported(symbol)) continue;
    Bundle bundle = bundler.bundle(symbol);
    if (bundle.isMovable) {
      total += bundle.instructionCount;
      movable.push_back(std::move(bundle));
    } else {
      fixed.merge(bundle.symbols);
    }
  }

  const size_t partSize = std::max(kSmallestPart, total / kMostParts);
  std::vector<Partition> parts = {std::move(fixed)};
  size_t filled = 0;
  for (Bundle& bundle : movable) {
    if (filled >= partSize) {
      parts.emplace_back();
      filled = 0;
    }
    filled += bundle.instructionCount;
    parts.back().merge(bundle.symbols);
  }
  if (parts.size() < kFewestParts) return {};
  return parts;
}

}  // namespace kzig::codegen
