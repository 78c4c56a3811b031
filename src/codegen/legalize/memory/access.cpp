#include "codegen/legalize/memory/access.h"

#include <string>
#include <string_view>

#include "codegen/ir/source_names.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/legal.h"

namespace kzig::codegen::legalize {
namespace {

/// One order that is as strong as both of a `cmpxchg`'s.
LLVMAtomicOrdering exchangeOrder(IrValue exchange) {
  const LLVMAtomicOrdering success = LLVMGetCmpXchgSuccessOrdering(exchange);
  const LLVMAtomicOrdering failure = LLVMGetCmpXchgFailureOrdering(exchange);
  if (success == LLVMAtomicOrderingRelease && failure == LLVMAtomicOrderingAcquire) {
    return LLVMAtomicOrderingAcquireRelease;
  }
  return std::max(success, failure);
}

IrValue build(Builder& ir, const Access& access, IrValue pointer) {
  switch (access.kind) {
    case Access::Kind::load: return LLVMBuildLoad2(ir.get(), access.type, pointer, "");
    case Access::Kind::store: return LLVMBuildStore(ir.get(), access.value, pointer);
    case Access::Kind::update:
      return LLVMBuildAtomicRMW(ir.get(), access.operation, pointer, access.value, access.order, 0);
    case Access::Kind::compare_exchange: break;
  }
  return LLVMBuildAtomicCmpXchg(ir.get(), pointer, access.expected, access.value, access.order,
                                LLVMAtomicOrderingMonotonic, 0);
}

unsigned scopeNamed(LLVMContextRef context, std::string_view name) {
  return LLVMGetSyncScopeID(context, name.data(), name.size());
}

}  // namespace

std::optional<Access> accessOf(IrValue instruction) {
  Access access;
  switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad: break;
    case LLVMStore: access = {.kind = Access::Kind::store, .value = LLVMGetOperand(instruction, 0)}; break;
    case LLVMAtomicRMW:
      access = {.kind = Access::Kind::update,
                .value = LLVMGetOperand(instruction, 1),
                .operation = LLVMGetAtomicRMWBinOp(instruction)};
      break;
    case LLVMAtomicCmpXchg:
      access = {.kind = Access::Kind::compare_exchange,
                .value = LLVMGetOperand(instruction, 2),
                .expected = LLVMGetOperand(instruction, 1)};
      break;
    default: return std::nullopt;
  }
  access.type = LLVMTypeOf(access.value != nullptr ? access.value : instruction);
  access.alignment = LLVMGetAlignment(instruction);
  access.order = access.expected != nullptr ? exchangeOrder(instruction) : LLVMGetOrdering(instruction);
  if (access.order == LLVMAtomicOrderingUnordered) access.order = LLVMAtomicOrderingMonotonic;
  if (access.isAtomic()) access.scope = LLVMGetAtomicSyncScopeID(instruction);
  access.isVolatile = LLVMGetVolatile(instruction) != 0;
  return access;
}

IrValue pointerOperandOf(IrValue access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) != nullptr ? 1 : 0);
}

IrValue emit(Builder& ir, const Access& access, IrValue pointer) {
  IrValue instruction = build(ir, access, pointer);
  LLVMSetAlignment(instruction, access.alignment);
  LLVMSetVolatile(instruction, access.isVolatile ? 1 : 0);
  if (access.kind != Access::Kind::compare_exchange) LLVMSetOrdering(instruction, access.order);
  if (access.isAtomic()) LLVMSetAtomicSyncScopeID(instruction, access.scope);
  if (access.kind == Access::Kind::store) return nullptr;
  return access.kind == Access::Kind::compare_exchange ? ir.member(instruction, 0) : instruction;
}

void replaceAccess(Builder& ir, IrValue instruction, IrValue old) {
  if (LLVMIsAAtomicCmpXchgInst(instruction) != nullptr) {
    IrValue succeeded = ir.compare(LLVMIntEQ, old, LLVMGetOperand(instruction, 1));
    for (IrValue member : usersOf(instruction)) {
      replaceAndErase(member, *LLVMGetIndices(member) == 0 ? old : succeeded);
    }
  } else if (old != nullptr) {
    setSourceName(old, sourceNameOf(instruction));
    LLVMReplaceAllUsesWith(instruction, old);
  }
  LLVMInstructionEraseFromParent(instruction);
}

unsigned groupScope(LLVMContextRef context) { return scopeNamed(context, "workgroup"); }

unsigned deviceScope(LLVMContextRef context) { return scopeNamed(context, "device"); }

void reportToHost(Builder& ir, std::string_view symbol, uint32_t number) {
  const std::string name(symbol);
  IrValue variable = LLVMGetNamedGlobal(ir.module(), name.c_str());
  if (variable == nullptr) {
    variable = LLVMAddGlobalInAddressSpace(ir.module(), ir.intType(32), name.c_str(), kGlobal);
    LLVMSetInitializer(variable, ir.i32(0));
  }
  const Access store = {.kind = Access::Kind::store,
                        .type = ir.intType(32),
                        .alignment = 4,
                        .value = ir.i32(number),
                        .order = LLVMAtomicOrderingMonotonic,
                        .scope = deviceScope(ir.context())};
  emit(ir, store, variable);
}

}  // namespace kzig::codegen::legalize
