/// DXIL and WGSL have no constants that a host can specialise, so what a launch would choose is fixed here.

#include <algorithm>

#include "codegen/ir/inventory.h"
#include "codegen/legalize/flow/convergence.h"
#include "codegen/legalize/ir.h"
#include "codegen/legalize/passes.h"
#include "support/failure.h"
#include "target/stack.h"

namespace kzig::codegen::legalize {
namespace {

/// What stands for the call; null if it stays.
IrValue replacementOf(Builder& ir, IrValue call, const KernelChoices& choices, Interface& interface) {
  IrValue kernel = functionOf(call);
  if (isCallOf(call, calls::kDirect3dItemId) || isCallOf(call, calls::kDirect3dGroupId)) {
    const bool isItem = isCallOf(call, calls::kDirect3dItemId);
    return ir.intrinsic(isItem ? calls::kItemId : calls::kGroupId, {ir.intType(32)},
                        {LLVMGetOperand(call, 0)});
  }
  if (isCallOf(call, calls::kGroupSize))
    return ir.i32(metadataNumbers(kernel, kGroupSizeMetadata).at(constantOperand(call, 0)));
  if (isCallOf(call, calls::kDynamicSharedBytes)) {
    interface.usesDynamicShared = true;
    return ir.i32(choices.dynamicSharedBytes.value_or(0));
  }
  if (isCallOf(call, calls::kStackBytes))
    return ir.i32(interface.stackBytes.emplace(choices.stackBytes.value_or(kDefaultStackBytes)));
  if (isCallOf(call, calls::kSpecConstant)) return LLVMGetOperand(call, 1);
  if (isCallOf(call, calls::kControlBarrier)) {
    if (isGroupBarrier(call)) return callByName(ir, calls::kBarrier, ir.voidType(), {});
    // Neither format has a barrier for a wave, but its lanes meet at any operation of theirs.
    if (constantOperand(call, 0) == kSubgroupScope)
      return callByName(ir, calls::kBallot, ir.intType(64), {ir.i1(true)});
  }
  if (isCallOf(call, calls::kControlBarrier) || isCallOf(call, calls::kMemoryBarrier)) {
    throw Failure::about(
        nameOf(kernel),
        "of SPIR-V's barriers, DXIL and WGSL have only those that wait for the group or the wave");
  }
  return nullptr;
}

Interface fixLaunch(IrValue kernel, const KernelChoices& choices) {
  if (metadataNumbers(kernel, kGroupSizeMetadata).empty()) {
    throw Failure::about(nameOf(kernel),
                         "DXIL and WGSL fix the size of a group; give it with '--group-size', or "
                         "in the kernel with 'callconv(gpu.kernel(size))'");
  }
  LLVMModuleRef module = LLVMGetGlobalParent(kernel);
  Builder ir(module);
  Interface interface = {.usesDynamicShared = sharedMemoryOf(module, nameOf(kernel)).isDynamic};
  for (IrValue call : instructionsOf(kernel)) {
    if (LLVMIsACallInst(call) == nullptr) continue;
    LLVMPositionBuilderBefore(ir.get(), call);
    IrValue replacement = replacementOf(ir, call, choices, interface);
    if (replacement == nullptr) continue;
    if (LLVMGetFirstUse(call) != nullptr) LLVMReplaceAllUsesWith(call, replacement);
    LLVMInstructionEraseFromParent(call);
  }
  if (interface.usesDynamicShared && !choices.dynamicSharedBytes)
    throw Failure::about(nameOf(kernel),
                         "DXIL and WGSL fix the size of dynamic shared memory; give it with '--shared'");
  return interface;
}

void defineDynamicShared(LLVMModuleRef module, uint32_t bytes) {
  IrValue declared = LLVMGetNamedGlobalWithLength(module, kDynamicShared.data(), kDynamicShared.size());
  if (declared == nullptr) return;
  IrType type = Builder(module).bytesType(bytes);
  IrValue defined = LLVMAddGlobalInAddressSpace(module, type, "dynamic_shared", kShared);
  LLVMSetInitializer(defined, LLVMGetUndef(type));
  LLVMSetLinkage(defined, LLVMInternalLinkage);
  LLVMSetAlignment(defined, LLVMGetAlignment(declared));
  LLVMReplaceAllUsesWith(declared, defined);
  LLVMDeleteGlobal(declared);
}

}  // namespace

Interfaces fixLaunches(LLVMModuleRef module, const KernelChoices& choices) {
  Interfaces interfaces;
  forEachKernel(module, [&](IrValue kernel) { interfaces[kernel] = fixLaunch(kernel, choices); });
  defineDynamicShared(module, choices.dynamicSharedBytes.value_or(0));
  return interfaces;
}

}  // namespace kzig::codegen::legalize
