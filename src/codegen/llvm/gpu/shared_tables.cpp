#include "codegen/llvm/gpu/shared_tables.h"

#include <llvm-c/Target.h>

#include <algorithm>

#include "codegen/ir/constants.h"
#include "codegen/ir/cxx_api.h"
#include "codegen/ir/edit.h"
#include "codegen/ir/inventory.h"
#include "codegen/llvm/unit.h"

namespace kzig::codegen {
namespace {

constexpr uint64_t kMostChoices = 16;

bool isTable(IrValue value) {
  return LLVMIsAGlobalVariable(value) != nullptr && addressSpaceOf(value) == kSharedSpace &&
         LLVMIsGlobalConstant(value) != 0 && LLVMIsDeclaration(value) == 0;
}

Displacement displacementFromObject(LLVMTargetDataRef layout, IrValue pointer) {
  Displacement total;
  for (IrValue object = underlyingObject(pointer); pointer != object; pointer = LLVMGetOperand(pointer, 0)) {
    if (opcodeOf(pointer) != LLVMGetElementPtr) continue;
    const Displacement step = displacementOf(layout, pointer);
    total.fixed += step.fixed;
    total.terms.insert(total.terms.end(), step.terms.begin(), step.terms.end());
  }
  return total;
}

/// What the load gives, without memory; null if its address has too many possible values.
IrValue chooseEntry(Builder& ir, IrValue load, IrValue table) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir.module());
  IrType type = LLVMTypeOf(load);
  const auto [fixed, terms] = displacementFromObject(layout, LLVMGetOperand(load, 0));
  if (terms.empty()) return foldLoad(table, type, fixed);
  const auto [index, stride] = terms.front();
  const uint64_t size = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(table));
  if (terms.size() > 1 || fixed >= stride || size > kMostChoices * stride) return nullptr;

  std::vector<IrValue> entries;
  for (uint64_t offset = fixed; offset < size; offset += stride)
    entries.push_back(foldLoad(table, type, offset));
  if (entries.empty() || std::ranges::count(entries, nullptr) != 0) return nullptr;
  IrValue chosen = entries.front();
  for (size_t number = 1; number < entries.size(); ++number) {
    chosen = ir.select(ir.compare(LLVMIntEQ, index, number), entries[number], chosen);
  }
  return chosen;
}

void eraseUnusedAddress(IrValue pointer) {
  while (LLVMIsAInstruction(pointer) != nullptr && LLVMGetFirstUse(pointer) == nullptr) {
    IrValue base = LLVMGetOperand(pointer, 0);
    LLVMInstructionEraseFromParent(pointer);
    pointer = base;
  }
}

void chooseEntries(Builder& ir) {
  std::vector<IrValue> loads = instructionsOf(ir.module());
  std::erase_if(loads, [](IrValue instruction) { return LLVMIsALoadInst(instruction) == nullptr; });
  for (IrValue load : loads) {
    IrValue address = LLVMGetOperand(load, 0);
    if (!isTable(underlyingObject(address))) continue;
    LLVMPositionBuilderBefore(ir.get(), load);
    if (IrValue entry = chooseEntry(ir, load, underlyingObject(address))) {
      replaceAndErase(load, entry);
      eraseUnusedAddress(address);
    }
  }
}

/// All items write the same, which is no race if the writes are volatile. Each pointer gets a store of its
/// own, since the simulator gives one in a struct the host's width.
void fill(Builder& ir, IrValue table) {
  const Place start = {table, LLVMGetAlignment(table), true};
  IrValue content = LLVMGetInitializer(table);
  if (LLVMIsAConstantStruct(content) == nullptr) {
    ir.store(content, start);
    return;
  }
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(ir.module());
  for (unsigned index = 0; IrValue piece : operandsOf(content))
    ir.store(piece, ir.at(start, LLVMOffsetOfElement(layout, LLVMTypeOf(content), index++)));
}

}  // namespace

bool SharedAddressSearch::findsOneIn(const Image& image) {
  std::vector<Value> visited;
  if (!follow(image, visited)) return false;
  for (const Value content : visited) cleared_.erase(content);
  return true;
}

/// A constant counts as cleared from when it is first met, which ends the search at a cycle.
bool SharedAddressSearch::follow(const Image& image, std::vector<Value>& visited) {
  return std::ranges::any_of(image.pointers(), [&](Value pointer) {
    const Address& address = pointer.address();
    const Global* global = address.base == Address::Base::global ? address.global : nullptr;
    if (global != nullptr && global->space == AddressSpace::shared) return true;
    const Value content = global == nullptr ? address.constant : global->isConst ? global->initial : Value();
    if (!content || content.kind() == ValueKind::function || !cleared_.insert(content).second) return false;
    visited.push_back(content);
    return follow(Image(unit_, content), visited);
  });
}

void fillSharedTables(Unit& unit, const std::function<void(Builder&)>& emitBarrier) {
  std::vector<IrValue> tables = globalsOf(unit.ir.module());
  std::erase_if(tables, [](IrValue global) { return !isTable(global); });
  if (tables.empty()) return;
  Builder ir(unit.ir.module());
  chooseEntries(ir);

  std::unordered_map<IrValue, std::vector<IrValue>> tablesOf;
  for (IrValue table : tables) {
    for (IrValue reacher : reachersOf(table)) tablesOf[reacher].push_back(table);
  }
  for (const auto& [function, symbol] : unit.symbols.functions()) {
    if (!isExported(symbol) || !tablesOf.contains(symbol)) continue;
    if (!isKernel(symbol)) {
      failAt(function->location,
             "only a kernel can set up a constant that holds the address of shared memory");
    }
    IrValue start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(symbol));
    while (LLVMIsAAllocaInst(start) != nullptr) start = LLVMGetNextInstruction(start);
    LLVMPositionBuilderBefore(ir.get(), start);
    for (IrValue table : tablesOf[symbol]) fill(ir, table);
    emitBarrier(ir);
  }
  for (IrValue table : tables) {
    LLVMSetGlobalConstant(table, 0);
    LLVMSetInitializer(table, LLVMGetUndef(LLVMGlobalGetValueType(table)));
  }
}

}  // namespace kzig::codegen
