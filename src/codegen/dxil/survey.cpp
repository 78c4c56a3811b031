#include "codegen/dxil/survey.h"

#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/passes.h"

namespace kzig::codegen::dxil {
namespace {

using namespace legalize;

/// Whether it may let another group see plain accesses, to whichever buffer.
bool ordersGroups(IrValue instruction) {
  const unsigned group = groupScope(LLVMGetTypeContext(LLVMTypeOf(instruction)));
  if (LLVMIsAFenceInst(instruction) != nullptr) return LLVMGetAtomicSyncScopeID(instruction) != group;
  const std::optional<Access> access = accessOf(instruction);
  return access && access->order > LLVMAtomicOrderingMonotonic && access->scope != group;
}

}  // namespace

Survey surveyMemory(IrValue kernel, const Interface& interface) {
  Survey survey;
  std::unordered_set<IrValue> used;
  std::unordered_set<IrValue> coherent;
  bool areAllCoherent = false;
  for (IrValue instruction : instructionsOf(kernel)) {
    if (isCallOf(instruction, calls::kPushed)) survey.uniformBytes = interface.uniformBytes;
    areAllCoherent |= ordersGroups(instruction);
    const std::optional<Access> access = accessOf(instruction);
    if (!access) continue;
    IrValue array = LLVMGetOperand(pointerOperandOf(instruction), 0);
    if (used.insert(array).second && addressSpaceOf(array) != kStorageBuffer)
      survey.otherArrays.push_back(array);
    if (access->kind != Access::Kind::load) survey.written.insert(array);
    if (access->isAtomic() || access->isVolatile) coherent.insert(array);
    if (access->isAtomic() && bitsOf(access->type) == 64) survey.withWideAtomics.insert(array);
  }
  for (const Buffer& buffer : interface.buffers) {
    if (!used.contains(buffer.array)) continue;
    survey.bufferArrays.push_back(buffer.array);
    survey.buffers.push_back({.binding = buffer.binding,
                              .isCoherent = areAllCoherent || coherent.contains(buffer.array),
                              .hasWideAtomics = survey.withWideAtomics.contains(buffer.array)});
  }
  return survey;
}

}  // namespace kzig::codegen::dxil
