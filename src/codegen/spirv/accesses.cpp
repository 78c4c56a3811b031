/// Loads, stores, atomics, fences and barriers.

#include "codegen/legalize/ir.h"
#include "codegen/legalize/memory/access.h"
#include "codegen/legalize/passes.h"
#include "codegen/spirv/kernel.h"
#include "support/bug.h"

namespace kzig::codegen::spirv {
namespace {

using spv::Capability;
using spv::Op;
using spv::StorageClass;
using Semantics = spv::MemorySemanticsMask;

struct Pointer {
  Id id;
  StorageClass storage;
};

Pointer elementPointer(Kernel& kernel, IrValue call) {
  Declarations& module = kernel.module;
  IrValue variable = LLVMGetOperand(call, 0);
  const ArrayVariable& array = arrayOf(kernel, variable);
  const Id index = kernel.operand(call, 1);
  Words chain = {array.id};
  if (array.isBlock) chain.push_back(module.word(0));
  if (array.rowLength == 0) {
    chain.push_back(index);
  } else {
    for (const Op op : {Op::OpUDiv, Op::OpUMod}) {
      chain.push_back(kernel.compute(op, module.intType(32), {index, module.word(array.rowLength)}));
    }
  }
  // A parameter points to the first cell, and not to an array.
  const bool isParameter = array.storage == StorageClass::Workgroup && kernel.arrays.contains(variable);
  const Id type = module.pointerType(array.storage, module.memoryType(array.cell));
  return {kernel.compute(isParameter ? Op::OpPtrAccessChain : Op::OpAccessChain, type, chain), array.storage};
}

Pointer pointerFor(Kernel& kernel, IrValue address, IrType type) {
  if (isCallOf(address, calls::kElement)) return elementPointer(kernel, address);
  Declarations& module = kernel.module;
  const Id value = kernel.valueOf(address);
  if (!module.isVulkan) {
    const Id typed = module.pointerType(StorageClass::CrossWorkgroup, module.memoryType(type));
    return {bytesOf(type) == 1 ? value : kernel.compute(Op::OpBitcast, typed, {value}),
            StorageClass::CrossWorkgroup};
  }
  module.out.require(Capability::PhysicalStorageBufferAddresses);
  if (bytesOf(type) == 1) module.out.require(Capability::StorageBuffer8BitAccess);
  if (bytesOf(type) == 2) module.out.require(Capability::StorageBuffer16BitAccess);
  const Id typed = module.pointerType(StorageClass::PhysicalStorageBuffer, module.memoryType(type));
  return {kernel.compute(Op::OpConvertUToPtr, typed, {value}), StorageClass::PhysicalStorageBuffer};
}

Words memoryOperands(const Kernel& kernel, const Access& access, StorageClass storage) {
  const bool isDevice =
      storage == StorageClass::PhysicalStorageBuffer || storage == StorageClass::CrossWorkgroup;
  uint32_t mask = access.isVolatile ? maskOf(spv::MemoryAccessMask::Volatile) : 0;
  if (kernel.module.usesVulkanModel && (isDevice || storage == StorageClass::Workgroup)) {
    mask |= maskOf(spv::MemoryAccessMask::NonPrivatePointer);
  }
  if (isDevice) return {mask | maskOf(spv::MemoryAccessMask::Aligned), access.alignment};
  return mask != 0 ? Words{mask} : Words{};
}

/// In Vulkan's model a queue family holds all that a kernel can meet, and needs no further feature.
Id scopeOf(Kernel& kernel, unsigned llvmScope) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(kernel.function));
  if (llvmScope == groupScope(context)) return kernel.module.word(spv::Scope::Workgroup);
  return kernel.module.word(kernel.module.usesVulkanModel ? spv::Scope::QueueFamily : spv::Scope::Device);
}

/// Vulkan has no sequential consistency, and takes the nearest that the kind of access allows.
Id semanticsOf(Kernel& kernel, LLVMAtomicOrdering order, bool reads, bool writes) {
  Declarations& module = kernel.module;
  if (order <= LLVMAtomicOrderingMonotonic) return module.word(Semantics::MaskNone);
  const bool acquires = reads && order != LLVMAtomicOrderingRelease;
  const bool releases = writes && order != LLVMAtomicOrderingAcquire;
  Semantics strength = acquires ? Semantics::Acquire : Semantics::Release;
  if (acquires && releases) strength = Semantics::AcquireRelease;
  if (order == LLVMAtomicOrderingSequentiallyConsistent && !module.isVulkan)
    strength = Semantics::SequentiallyConsistent;

  uint32_t mask = maskOf(strength, Semantics::WorkgroupMemory,
                         module.isVulkan ? Semantics::UniformMemory : Semantics::CrossWorkgroupMemory);
  if (module.usesVulkanModel && acquires) mask |= maskOf(Semantics::MakeVisible);
  if (module.usesVulkanModel && releases) mask |= maskOf(Semantics::MakeAvailable);
  return module.word(mask);
}

Op updateOp(LLVMAtomicRMWBinOp operation) {
  switch (operation) {
    case LLVMAtomicRMWBinOpXchg: return Op::OpAtomicExchange;
    case LLVMAtomicRMWBinOpAdd: return Op::OpAtomicIAdd;
    case LLVMAtomicRMWBinOpSub: return Op::OpAtomicISub;
    case LLVMAtomicRMWBinOpAnd: return Op::OpAtomicAnd;
    case LLVMAtomicRMWBinOpOr: return Op::OpAtomicOr;
    case LLVMAtomicRMWBinOpXor: return Op::OpAtomicXor;
    case LLVMAtomicRMWBinOpMax: return Op::OpAtomicSMax;
    case LLVMAtomicRMWBinOpMin: return Op::OpAtomicSMin;
    case LLVMAtomicRMWBinOpUMax: return Op::OpAtomicUMax;
    case LLVMAtomicRMWBinOpUMin: return Op::OpAtomicUMin;
    default: bug("SPIR-V has no such atomic operation");
  }
}

void requireWideAtomics(Declarations& module, StorageClass storage) {
  module.out.require(Capability::Int64Atomics);
  if (!module.isVulkan) return;
  if (storage == StorageClass::Workgroup) {
    module.requirements.emplace("shaderSharedInt64Atomics", "64-bit atomics in shared memory");
  } else {
    module.requirements.emplace("shaderBufferInt64Atomics", "64-bit atomics in buffers");
  }
}

Id writeAtomic(Kernel& kernel, const Access& access, Pointer pointer) {
  if (bitsOf(access.type) == 64) requireWideAtomics(kernel.module, pointer.storage);
  const Id type = kernel.module.registerType(access.type);
  const Id semantics = semanticsOf(kernel, access.order, access.kind != Access::Kind::store,
                                   access.kind != Access::Kind::load);
  Words operands = {pointer.id, scopeOf(kernel, access.scope), semantics};
  switch (access.kind) {
    case Access::Kind::load: return kernel.compute(Op::OpAtomicLoad, type, operands);
    case Access::Kind::store:
      kernel.effect(Op::OpAtomicStore, wordsOf(operands, kernel.valueOf(access.value)));
      return 0;
    case Access::Kind::update:
      return kernel.compute(updateOp(access.operation), type,
                            wordsOf(operands, kernel.valueOf(access.value)));
    case Access::Kind::compare_exchange: break;
  }
  const bool acquires =
      access.order != LLVMAtomicOrderingMonotonic && access.order != LLVMAtomicOrderingRelease;
  const Id onFailure =
      semanticsOf(kernel, acquires ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingMonotonic, true, false);
  append(operands, {onFailure, kernel.valueOf(access.value), kernel.valueOf(access.expected)});
  return kernel.compute(Op::OpAtomicCompareExchange, type, operands);
}

}  // namespace

const ArrayVariable& arrayOf(Kernel& kernel, IrValue variable) {
  if (const auto own = kernel.arrays.find(variable); own != kernel.arrays.end()) return own->second;
  const ArrayVariable& array = kernel.module.array(variable, kernel.function);
  if (kernel.module.isVulkan) kernel.interface.insert(array.id);
  return array;
}

Id writeAccess(Kernel& kernel, IrValue instruction) {
  const std::optional<Access> access = accessOf(instruction);
  if (!access) bug("not an access");
  const Pointer pointer = pointerFor(kernel, pointerOperandOf(instruction), access->type);
  if (access->isAtomic()) return writeAtomic(kernel, *access, pointer);

  const Id type = kernel.module.memoryType(access->type);
  const Words operands = memoryOperands(kernel, *access, pointer.storage);
  if (access->kind == Access::Kind::load) {
    return toRegister(kernel, kernel.compute(Op::OpLoad, type, wordsOf(pointer.id, operands)), access->type);
  }
  Id value = kernel.valueOf(access->value);
  if (type != kernel.typeOf(access->value)) value = kernel.compute(Op::OpUConvert, type, {value});
  kernel.effect(Op::OpStore, wordsOf(pointer.id, value, operands));
  return 0;
}

Id writeDisplacement(Kernel& kernel, IrValue gep) {
  return kernel.compute(kernel.module.isVulkan ? Op::OpIAdd : Op::OpPtrAccessChain, kernel.typeOf(gep),
                        {kernel.operand(gep, 0), kernel.operand(gep, 1)});
}

void writeFence(Kernel& kernel, IrValue fence) {
  kernel.effect(Op::OpMemoryBarrier, {scopeOf(kernel, LLVMGetAtomicSyncScopeID(fence)),
                                      semanticsOf(kernel, LLVMGetOrdering(fence), true, true)});
}

void writeBarrier(Kernel& kernel) {
  const Id group = kernel.module.word(spv::Scope::Workgroup);
  kernel.effect(Op::OpControlBarrier,
                {group, group, semanticsOf(kernel, LLVMAtomicOrderingAcquireRelease, true, true)});
}

}  // namespace kzig::codegen::spirv
