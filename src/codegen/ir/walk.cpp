#include "codegen/ir/walk.h"

#include <algorithm>
#include <iterator>
#include <unordered_set>

namespace kzig::codegen {
namespace {

template <typename Item>
std::vector<Item> listFrom(Item first, Item (*next)(Item)) {
  std::vector<Item> items;
  for (Item item = first; item != nullptr; item = next(item)) items.push_back(item);
  return items;
}

}  // namespace

std::vector<IrValue> allFunctionsOf(LLVMModuleRef module) {
  return listFrom(LLVMGetFirstFunction(module), LLVMGetNextFunction);
}

std::vector<IrValue> functionsOf(LLVMModuleRef module) {
  std::vector<IrValue> functions = allFunctionsOf(module);
  std::erase_if(functions, LLVMIsDeclaration);
  return functions;
}

std::vector<IrValue> aliasesOf(LLVMModuleRef module) {
  return listFrom(LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias);
}

std::vector<IrValue> globalsOf(LLVMModuleRef module) {
  return listFrom(LLVMGetFirstGlobal(module), LLVMGetNextGlobal);
}

std::vector<IrValue> parametersOf(IrValue function) {
  return listFrom(LLVMGetFirstParam(function), LLVMGetNextParam);
}

std::vector<IrBlock> blocksOf(IrValue function) {
  return listFrom(LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock);
}

std::vector<IrBlock> reversePostorder(IrValue function) {
  struct Visit {
    IrBlock block;
    std::vector<IrBlock> successors;
  };
  IrBlock entry = LLVMGetEntryBasicBlock(function);
  std::vector<IrBlock> order;
  std::unordered_set<IrBlock> seen = {entry};
  std::vector<Visit> path = {{entry, successorsOf(entry)}};
  while (!path.empty()) {
    Visit& visit = path.back();
    if (visit.successors.empty()) {
      order.push_back(visit.block);
      path.pop_back();
      continue;
    }
    IrBlock next = visit.successors.back();
    visit.successors.pop_back();
    if (seen.insert(next).second) path.push_back({next, successorsOf(next)});
  }
  std::ranges::reverse(order);
  return order;
}

std::vector<IrBlock> successorsOf(IrBlock block) {
  IrValue terminator = LLVMGetBasicBlockTerminator(block);
  std::vector<IrBlock> successors(LLVMGetNumSuccessors(terminator));
  for (unsigned index = 0; index < successors.size(); ++index) {
    successors[index] = LLVMGetSuccessor(terminator, index);
  }
  return successors;
}

std::vector<IrValue> instructionsOf(IrBlock block) {
  return listFrom(LLVMGetFirstInstruction(block), LLVMGetNextInstruction);
}

std::vector<IrValue> instructionsOf(IrValue function) {
  std::vector<IrValue> instructions;
  for (IrBlock block : blocksOf(function)) {
    for (IrValue at = LLVMGetFirstInstruction(block); at != nullptr; at = LLVMGetNextInstruction(at)) {
      instructions.push_back(at);
    }
  }
  return instructions;
}

std::vector<IrValue> instructionsOf(LLVMModuleRef module) {
  std::vector<IrValue> instructions;
  for (IrValue function : functionsOf(module)) {
    std::ranges::copy(instructionsOf(function), std::back_inserter(instructions));
  }
  return instructions;
}

std::vector<IrValue> operandsOf(IrValue user) {
  std::vector<IrValue> operands(LLVMGetNumOperands(user));
  for (unsigned index = 0; index < operands.size(); ++index) operands[index] = LLVMGetOperand(user, index);
  return operands;
}

std::vector<IrValue> usersOf(IrValue value) {
  std::vector<IrValue> users;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use != nullptr; use = LLVMGetNextUse(use)) {
    users.push_back(LLVMGetUser(use));
  }
  return users;
}

std::optional<LLVMOpcode> opcodeOf(IrValue value) {
  if (LLVMIsAInstruction(value) != nullptr) return LLVMGetInstructionOpcode(value);
  if (LLVMIsAConstantExpr(value) != nullptr) return LLVMGetConstOpcode(value);
  return std::nullopt;
}

void replaceAndErase(IrValue instruction, IrValue replacement) {
  LLVMReplaceAllUsesWith(instruction, replacement);
  LLVMInstructionEraseFromParent(instruction);
}

}  // namespace kzig::codegen
