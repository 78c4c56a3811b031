#include "codegen/legalize/memory/refusals.h"

#include <algorithm>

#include "abi/bindings.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "support/failure.h"
#include "support/format.h"

namespace kzig::codegen::legalize {
namespace {

/// At the access's own line if it is known, and otherwise at the kernel's.
[[noreturn]] void refuse(IrValue access, const std::string& message) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(access));
  IrValue node = LLVMGetMetadata(
      access, LLVMGetMDKindIDInContext(context, kBlameMetadata.data(), kBlameMetadata.size()));
  if (node == nullptr) throw Failure::about(nameOf(functionOf(access)), message);
  throw Failure::about(blameNameOf(constantOperand(node, 0)), message);
}

bool isReadOnlyBuffer(const Region* region) {
  return region->buffer != nullptr && region->buffer->isReadOnly;
}

/// Why the format lacks an atomic access on memory that others write.
enum class Lack : uint8_t { none, width, order };

Lack lackOf(const Access& access, const Format& format) {
  if (!access.isAtomic()) return Lack::none;
  if (!format.hasWideCells && bitsOf(access.type) == 64) return Lack::width;
  const bool ordersGroups = access.order > LLVMAtomicOrderingMonotonic &&
                            access.scope != groupScope(LLVMGetTypeContext(access.type));
  return ordersGroups && !format.hasFences ? Lack::order : Lack::none;
}

/// Whether `lowerMemory` will know that, with no need for a check.
bool hasKnownTarget(IrValue pointer) {
  IrValue object = underlyingObject(pointer);
  return LLVMIsAAllocaInst(object) != nullptr || LLVMIsAGlobalVariable(object) != nullptr ||
         isCallOf(object, calls::kBinding) || addressSpaceOf(object) == kShared ||
         addressSpaceOf(object) == kPrivate;
}

void guard(Builder& ir, IrValue access, Lack lack) {
  IrValue pointer = pointerOperandOf(access);
  IrBlock rest = LLVMGetInstructionParent(access);
  splitBefore(ir, access);
  IrBlock stop = LLVMInsertBasicBlockInContext(ir.context(), rest, "unsupported_atomic");
  const std::string name = fmt::format("{}.p{}", calls::kIsContended, addressSpaceOf(pointer));
  ir.branch(callByName(ir, name, ir.intType(1), {pointer, ir.i1(lack == Lack::width)}), stop, rest);
  LLVMPositionBuilderAtEnd(ir.get(), stop);
  reportToHost(ir, abi::kAtomicErrorSymbol, 1);
  ir.intrinsic("llvm.trap", {}, {});
  LLVMBuildUnreachable(ir.get());
}

}  // namespace

bool isContended(const Region& region, bool countsGroup) {
  return region.isContended() && (countsGroup || region.space != kShared);
}

void guardAtomics(IrValue kernel, const Format& format) {
  Builder ir(LLVMGetGlobalParent(kernel));
  for (IrValue instruction : instructionsOf(kernel)) {
    const std::optional<Access> access = accessOf(instruction);
    const Lack lack = access ? lackOf(*access, format) : Lack::none;
    if (lack != Lack::none && !hasKnownTarget(pointerOperandOf(instruction))) guard(ir, instruction, lack);
  }
}

std::vector<const Region*> accessibleRegions(IrValue instruction, const Access& access,
                                             const Targets& targets, const Format& format) {
  std::vector<const Region*> regions = targets.regions;
  if (access.kind != Access::Kind::load && !regions.empty() &&
      std::ranges::all_of(regions, isReadOnlyBuffer)) {
    refuse(instruction,
           fmt::format("the kernel writes to '{}', but in {} the buffer of a const parameter is read-only",
                       regions.front()->buffer->name, format.name));
  }
  if (access.kind == Access::Kind::store)
    std::erase_if(regions, [](const Region* region) { return !region->isWritable(); });

  const Lack lack = lackOf(access, format);
  if (lack == Lack::none) return regions;
  const size_t dropped =
      std::erase_if(regions, [&](const Region* region) { return isContended(*region, lack == Lack::width); });
  if (dropped == 0 || std::ranges::any_of(regions, &Region::isWritable)) return regions;
  if (lack == Lack::width)
    refuse(instruction, fmt::format("{} has no atomic operations on 64 bits", format.name));
  refuse(instruction,
         fmt::format("{} cannot order memory between groups, so this operation must be '.monotonic'",
                     format.name));
}

}  // namespace kzig::codegen::legalize
