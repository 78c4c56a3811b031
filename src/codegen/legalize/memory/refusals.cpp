#include "codegen/legalize/memory/refusals.h"

#include <algorithm>

#include "codegen/legalize/ir.h"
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

bool isSeenByOtherGroups(const Region* region) { return region->isContended() && region->space != kShared; }

}  // namespace

void checkAccess(IrValue instruction, const Access& access, const Targets& targets, const Format& format) {
  const std::vector<const Region*>& regions = targets.regions;
  if (access.kind != Access::Kind::load && !regions.empty() &&
      std::ranges::all_of(regions, isReadOnlyBuffer)) {
    refuse(instruction,
           fmt::format("the kernel writes to '{}', but in {} the buffer of a const parameter is read-only",
                       regions.front()->buffer->name, format.name));
  }
  if (!access.isAtomic()) return;
  if (!format.hasWideCells && bitsOf(access.type) == 64 && std::ranges::any_of(regions, &Region::isContended))
    refuse(instruction, fmt::format("{} has no atomic operations on 64 bits", format.name));
  const bool isOfGroup = access.scope == groupScope(LLVMGetTypeContext(access.type));
  if (!format.hasFences && access.order > LLVMAtomicOrderingMonotonic && !isOfGroup &&
      std::ranges::any_of(regions, isSeenByOtherGroups)) {
    refuse(instruction,
           fmt::format("{} cannot order memory between groups, so this operation must be '.monotonic'",
                       format.name));
  }
}

}  // namespace kzig::codegen::legalize
